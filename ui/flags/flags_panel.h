#pragma once

#include <QWidget>

namespace kernelscope {

class Session;

/// Every flag with its meaning. A change applies at once.
class FlagsPanel : public QWidget {
    Q_OBJECT

public:
    explicit FlagsPanel(Session& session);
};

} // namespace kernelscope
