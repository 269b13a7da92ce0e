#pragma once

#include "ui/theme/lazy_panel.h"

class QCPGraph;
class QCPItemStraightLine;
class QCustomPlot;
class QLabel;

namespace kernelscope {

class Comparer;

/// Own and accumulated error along the order, on a scale of powers of ten. Its cursor is the node
/// on view, and dragging it or pressing the arrow keys moves that.
class ErrorChart : public LazyPanel {
    Q_OBJECT

public:
    explicit ErrorChart(Comparer& comparer);

    /// Where one of the comparison's nodes is, in this widget.
    QPoint pixelOf(size_t index) const;

protected:
    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void makePlot();
    void refresh() override;
    void plotNodes();
    void recolour();
    void moveCursor();
    /// The nearest node; there must be one.
    size_t indexAt(QPointF pixel) const;

    Comparer& comparer_;
    QLabel* empty_;
    /// Made when it first has something to show.
    QCustomPlot* plot_ = nullptr;
    QCPGraph* accumulated_ = nullptr;
    QCPGraph* own_ = nullptr;
    QCPGraph* past_ = nullptr;
    QCPGraph* tolerance_ = nullptr;
    QCPItemStraightLine* cursor_ = nullptr;
};

} // namespace kernelscope
