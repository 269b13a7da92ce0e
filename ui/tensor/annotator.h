#pragma once

#include "ui/tensor/drawing.h"

class QPainter;

namespace kernelscope {

/// Paints what goes over a drawing: numbers, labels and marks.
class Annotator {
public:
    Annotator(QPainter& painter, const Drawing& drawing, const Viewport& viewport)
        : painter_(painter), drawing_(drawing), arrangement_(drawing.arrangement),
          viewport_(viewport) {}

    /// Whether cells are large enough to hold their values.
    static bool showsNumbers(const Arrangement& arrangement, const Viewport& viewport);

    void paintNumbers();
    void paintTileNumbers();
    /// The scale, the line at zero, and the index under some bars.
    void paintBarAxes();
    /// A cross on each NaN and a ring on each infinity, which shows however small their cells are.
    void paintNonFinite(const Ints& indices);
    void paintFootprint(const std::vector<QRectF>& outline);
    void paintPick(int64_t index);
    void paintHover(int64_t index);
    /// A line of text in the frame's bottom corner, away from the pointer.
    void paintReadout(const QString& text, QPointF pointer);

private:
    void paintNumber(const QRectF& cell, int64_t index, int digits);
    void paintBadge(QPointF topLeft, const QString& text);
    void paintBox(const QRectF& cells, const QColor& colour, double width, double smallest);
    QRectF visibleCells() const { return viewport_.toCells(viewport_.frame()); }

    QPainter& painter_;
    const Drawing& drawing_;
    const Arrangement& arrangement_;
    const Viewport& viewport_;
};

} // namespace kernelscope
