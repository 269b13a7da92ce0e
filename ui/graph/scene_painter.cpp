#include "ui/graph/scene_painter.h"

#include "ui/graph/edge_painter.h"
#include "ui/theme/theme.h"

#include <QPainter>

namespace kernelscope {
namespace {

using theme::colour;
using theme::Role;

/// The least zoom for each level of detail. Further out, boxes are blocks of colour.
constexpr double fullZoom = 0.58;
constexpr double titleZoom = 0.23;
constexpr double pictureZoom = 0.16;
/// More cards than this, as in a wide fan, would take longer than a frame.
constexpr size_t cardLimit = 260;
/// How far a box's badges, markers and labels reach beyond it.
constexpr double overhang = 28;

std::vector<int> boxesWithCards(const Scene& scene, const QRectF& area, double zoom) {
    std::vector<int> boxes;
    if (zoom >= pictureZoom) {
        scene.boxIndex.visit(area, 0, [&](int box, const QRectF&) { boxes.push_back(box); });
    }
    if (zoom < fullZoom && boxes.size() > cardLimit) {
        boxes.clear();
    }
    return boxes;
}

} // namespace

void paintScene(QPainter& painter, const Scene& scene, Appearance& appearance, const Camera& camera,
                QSizeF viewport) {
    const QRectF area = camera.area(viewport).adjusted(-overhang, -overhang, overhang, overhang);
    const QTransform toPixels = camera.transform(viewport);
    const Detail detail = camera.zoom >= fullZoom    ? Detail::Full
                          : camera.zoom >= titleZoom ? Detail::Title
                                                     : Detail::Picture;
    const int current = appearance.currentBox();
    const int selected = appearance.selectedBox();
    const std::vector<int> boxes = boxesWithCards(scene, area, camera.zoom);

    painter.save();
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    painter.save();
    painter.setTransform(toPixels, true);
    EdgePainter edges(painter, scene, appearance, area, camera.zoom);
    edges.paintEdges();
    edges.highlight(selected == current ? noBox : selected, colour(Role::Selection), true);
    edges.highlight(current, colour(Role::Current), false);
    painter.restore();

    if (boxes.empty()) {
        paintBlocks(painter, scene, appearance, area, toPixels);
    }
    // A card that has not run is current when the step is at a node folded into it.
    if (current != noBox && (detail != Detail::Full || !hasRun(appearance.state(current)))) {
        paintRing(painter, toPixels.mapRect(scene.layout.boxes[current]), colour(Role::Current), 1);
    }
    if (selected != noBox) {
        // Each step selects its node, and then the amber outline should lead.
        const QColor ink =
            blend(colour(Role::Selection), colour(Role::Canvas), selected == current ? 0.55 : 0);
        paintRing(painter, toPixels.mapRect(scene.layout.boxes[selected]), ink, 4);
    }

    painter.setTransform(toPixels, true);
    for (const int box : boxes) {
        paintCard(painter, scene.layout.boxes[box], appearance.card(box), detail);
        if (detail == Detail::Full) {
            edges.paintLabels(box);
        }
    }
    painter.restore();
}

void paintBlocks(QPainter& painter, const Scene& scene, const Appearance& appearance,
                 const QRectF& area, const QTransform& toPixels) {
    constexpr double grain = 3;
    const QColor canvas = colour(Role::Canvas);
    scene.boxIndex.visit(area, grain / toPixels.m22(), [&](int box, const QRectF& bounds) {
        const QRectF pixels = toPixels.mapRect(bounds);
        const QSize size = pixels.size().toSize().expandedTo({3, 1});
        const QPoint corner =
            pixels.center().toPoint() - QPoint(size.width() / 2, size.height() / 2);
        const NodeState state = appearance.state(box);
        const QColor tint = state == NodeState::Failed ? colour(Role::Error) : appearance.tint(box);
        painter.fillRect(QRect(corner, size), hasRun(state) ? tint : blend(tint, canvas, 0.6));
    });
}

} // namespace kernelscope
