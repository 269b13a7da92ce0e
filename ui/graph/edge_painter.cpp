#include "ui/graph/edge_painter.h"

#include "ui/theme/theme.h"

#include <QPainter>
#include <QPainterPath>

#include <ranges>

namespace kernelscope {
namespace {

using theme::colour;
using theme::Role;

constexpr size_t smoothStrokeLimit = 160;
constexpr size_t antialiasedStrokeLimit = 2500;
/// A box with more edges is a hub, whose strokes are all its own.
constexpr size_t tracedEdgeLimit = 48;
constexpr size_t strokeLimit = 12000;

} // namespace

QPainterPath curveOf(const Stroke& stroke) {
    const double pull = (stroke.to.y() - stroke.bend) * 0.62;
    QPainterPath path(stroke.from);
    path.lineTo(stroke.from.x(), stroke.bend);
    path.cubicTo({stroke.from.x(), stroke.bend + pull}, stroke.to - QPointF(0, pull), stroke.to);
    return path;
}

EdgePainter::EdgePainter(QPainter& painter, const Scene& scene, const Appearance& appearance,
                         const QRectF& area, double zoom)
    : painter_(painter), scene_(scene), appearance_(appearance), area_(area) {
    // Strokes less tall than a pixel are left out, or than a few pixels if they are too many.
    for (const double grain : {1 / zoom, 6 / zoom}) {
        strokes_.clear();
        scene.strokeIndex.visit(area, grain, [&](int stroke, const QRectF& bounds) {
            if (bounds.height() >= grain) {
                strokes_.push_back(stroke);
            }
        });
        if (strokes_.size() <= strokeLimit) {
            break;
        }
    }
    rough_ = strokes_.size() > smoothStrokeLimit || zoom < 0.6;
}

void EdgePainter::paintEdges() {
    const QColor live = colour(Role::Edge);
    const QColor idle = blend(live, colour(Role::Canvas), 0.55);
    painter_.setRenderHint(QPainter::Antialiasing, strokes_.size() <= antialiasedStrokeLimit);
    // Edges that have run go on top, since they may share their start with some that have not.
    const auto firstLive = std::stable_partition(strokes_.begin(), strokes_.end(), [&](int stroke) {
        const LayoutEdge& edge = scene_.diagram.graph.edges[scene_.layout.strokes[stroke].edge];
        return !hasRun(appearance_.state(edge.from)) || !hasRun(appearance_.state(edge.to));
    });
    for (auto stroke = strokes_.begin(); stroke != strokes_.end(); ++stroke) {
        const Stroke& line = scene_.layout.strokes[*stroke];
        painter_.setPen(penFor(line.edge, stroke < firstLive ? idle : live, 1.3));
        paintStroke(line);
        paintEnds(*stroke);
    }
    paintBuses();
    painter_.setRenderHint(QPainter::Antialiasing);
}

void EdgePainter::highlight(int box, const QColor& colour, bool outgoingToo) {
    if (box == noBox) {
        return;
    }
    for (const bool outgoing : {false, true}) {
        const std::span<const int> edges = (outgoing ? scene_.edgesOutOf : scene_.edgesInto)[box];
        if (outgoing && !outgoingToo) {
            continue;
        }
        if (edges.size() <= tracedEdgeLimit) {
            for (const int edge : edges) {
                painter_.setPen(penFor(edge, colour, 2));
                paintRoute(edge);
            }
            continue;
        }
        for (const int index : strokes_) {
            const Stroke& stroke = scene_.layout.strokes[index];
            const LayoutEdge& edge = scene_.diagram.graph.edges[stroke.edge];
            if ((outgoing ? edge.from : edge.to) == box) {
                painter_.setPen(penFor(stroke.edge, colour, 2));
                paintStroke(stroke);
            }
        }
    }
    paintBuses();
}

void EdgePainter::paintLabels(int box) {
    painter_.setFont(sceneFonts().body);
    painter_.setPen(colour(hasRun(appearance_.state(box)) ? Role::MutedText : Role::FaintText));
    paintShapes(box);
    if (scene_.edgesInto[box].size() > tracedEdgeLimit) {
        return;
    }
    for (const int edge : scene_.edgesInto[box]) {
        const Route& route = scene_.layout.routes[edge];
        if (const int count = scene_.diagram.multiplicities[edge]; count > 1 && !route.upwards) {
            const Stroke& last = scene_.layout.strokes[route.last];
            const QString text = QString("×%1").arg(count);
            const double onLeft = -5 - painter_.fontMetrics().horizontalAdvance(text);
            painter_.drawText(last.to + QPointF(last.from.x() <= last.to.x() ? 5 : onLeft, -5),
                              text);
        }
    }
}

/// Each label has the room up to the next outlet. Outputs of one shape share the last label.
void EdgePainter::paintShapes(int box) {
    const Layout& layout = scene_.layout;
    const std::span<const int> outlets = layout.outletsOfBox[box];
    if (outlets.empty()) {
        const QRectF below(layout.boxes[box].bottomLeft(),
                           QSizeF(cardSize.width(), Layout::stem + 4));
        painter_.drawText(below, Qt::AlignCenter, appearance_.outputLabel(box, 0));
    }
    double limit = layout.boxes[box].right() + 16;
    QString previous;
    for (const int index : std::views::reverse(outlets)) {
        const Outlet& outlet = layout.outlets[index];
        const double room = limit - outlet.x - 9;
        limit = outlet.x;
        QString label = outlet.port >= 0 ? appearance_.outputLabel(box, outlet.port) : QString();
        if (label.isEmpty() || label == std::exchange(previous, label)) {
            continue;
        }
        // Where room is short, the dtype goes first.
        if (painter_.fontMetrics().horizontalAdvance(label) > room) {
            label = label.section(' ', -1);
        }
        if (room > 60 || painter_.fontMetrics().horizontalAdvance(label) <= room) {
            painter_.drawText(QPointF(outlet.x + 7, layout.boxes[box].bottom() + 17),
                              painter_.fontMetrics().elidedText(label, Qt::ElideMiddle, room));
        }
    }
}

QPen EdgePainter::penFor(int edge, const QColor& colour, double width) const {
    const bool control = scene_.diagram.graph.edges[edge].port == Diagram::controlPort;
    const Qt::PenStyle style = control                              ? Qt::DashLine
                               : scene_.layout.routes[edge].upwards ? Qt::DotLine
                                                                    : Qt::SolidLine;
    return {colour, rough_ ? 0 : width, style, Qt::FlatCap};
}

void EdgePainter::paintStroke(const Stroke& stroke) {
    const auto vertical = [&](double x, double top, double bottom) {
        // A lane can be millions of pixels long, which dashes would be counted along.
        if (top < area_.bottom() && bottom > area_.top()) {
            painter_.drawLine(
                QLineF(x, std::max(top, area_.top()), x, std::min(bottom, area_.bottom())));
        }
    };
    const double start = stroke.from.x();
    const double end = stroke.to.x();
    if (start == end) {
        vertical(start, stroke.from.y(), stroke.to.y());
    } else if (stroke.bus != 0) {
        vertical(start, stroke.from.y(), stroke.bus);
        vertical(end, stroke.bus, stroke.to.y());
        auto& [left, right] = buses_.try_emplace(stroke.bus, start, start).first->second;
        left = std::min({left, start, end});
        right = std::max({right, start, end});
    } else {
        painter_.setBrush(Qt::NoBrush);
        painter_.drawPath(curveOf(stroke));
    }
}

/// An edge that runs upwards gets an arrowhead, and one that is cut gets a ring on each loose end.
void EdgePainter::paintEnds(int stroke) {
    const Stroke& line = scene_.layout.strokes[stroke];
    const Route& route = scene_.layout.routes[line.edge];
    if (route.upwards && route.first == stroke) {
        const std::array head{line.from, line.from + QPointF(-4.5, 9), line.from + QPointF(4.5, 9)};
        painter_.setBrush(painter_.pen().color());
        painter_.drawPolygon(head.data(), head.size());
    }
    if (route.cut) {
        painter_.setBrush(colour(Role::Canvas));
        painter_.drawEllipse(route.first == stroke ? line.to : line.from, 3, 3);
    }
}

void EdgePainter::paintRoute(int edge) {
    const Route& route = scene_.layout.routes[edge];
    const Stroke& first = scene_.layout.strokes[route.first];
    const Stroke& last = scene_.layout.strokes[route.last];
    paintStroke(first);
    if (route.lane >= 0) {
        paintStroke({first.to, last.from});
    }
    if (route.last != route.first) {
        paintStroke(last);
    }
    paintEnds(route.first);
}

void EdgePainter::paintBuses() {
    for (const auto& [y, stretch] : std::exchange(buses_, {})) {
        const double left = std::clamp(stretch.first, area_.left(), area_.right());
        const double right = std::clamp(stretch.second, area_.left(), area_.right());
        painter_.drawLine(QLineF(left, y, right, y));
    }
}

} // namespace kernelscope
