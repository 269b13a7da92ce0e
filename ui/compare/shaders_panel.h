#pragma once

#include "ui/theme/lazy_panel.h"

#include <array>

class QLabel;
class QToolButton;

namespace kernelscope {

class Comparer;

/// How each side computed the node on view: its time, its passes and their GLSL.
class ShadersPanel : public LazyPanel {
    Q_OBJECT

public:
    explicit ShadersPanel(Comparer& comparer);

private:
    class Column;

    void makeContents();
    void refresh() override;

    Comparer& comparer_;
    QLabel* empty_;
    /// Made when it first has something to show.
    QWidget* contents_ = nullptr;
    QLabel* title_ = nullptr;
    QToolButton* whole_ = nullptr;
    std::array<Column*, 2> columns_{};
};

} // namespace kernelscope
