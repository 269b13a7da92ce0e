#pragma once

#include "ui/graph/scene_painter.h"

#include <map>

class QPainterPath;

namespace kernelscope {

QPainterPath curveOf(const Stroke& stroke);

/// Paints the edges in one area of a scene, on a painter that is in the scene's units.
class EdgePainter {
public:
    EdgePainter(QPainter& painter, const Scene& scene, const Appearance& appearance,
                const QRectF& area, double zoom);

    void paintEdges();
    /// Paints a box's edges again, in bold.
    void highlight(int box, const QColor& colour, bool outgoingToo);
    /// The shapes beside its outgoing edges, and the counts beside repeated operands.
    void paintLabels(int box);

private:
    QPen penFor(int edge, const QColor& colour, double width) const;
    void paintStroke(const Stroke& stroke);
    void paintEnds(int stroke);
    void paintRoute(int edge);
    void paintBuses();
    void paintShapes(int box);

    QPainter& painter_;
    const Scene& scene_;
    const Appearance& appearance_;
    QRectF area_;
    std::vector<int> strokes_;
    /// Too many or too small for wide, smooth lines, which cost far more than hairlines.
    bool rough_ = false;
    /// From each height to the stretch of it that has a bus.
    std::map<double, std::pair<double, double>> buses_;
};

} // namespace kernelscope
