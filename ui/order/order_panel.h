#pragma once

#include <QWidget>

namespace kernelscope {

class Session;

/// The topological order as the run takes it, opening into kernel calls and shader passes.
class OrderPanel : public QWidget {
    Q_OBJECT

public:
    explicit OrderPanel(Session& session);
};

} // namespace kernelscope
