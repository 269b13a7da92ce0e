#include "ui/tensor/drawing.h"

#include "core/picture/picture.h"
#include "core/picture/render.h"
#include "core/tensor/statistics.h"

#include <QPainter>
#include <QPainterPath>

#include <cmath>

namespace kernelscope {
namespace {

constexpr int backdropSize = 1024;

ValueRange fullRange(const Picture& picture, ValueRange otherwise) {
    const Statistics statistics = statisticsOf(picture.tensor);
    if (!(statistics.min < statistics.max)) {
        return otherwise;
    }
    const ValueRange range{statistics.min, statistics.max};
    return isCentred(picture.view, picture.map) ? aboutZero(range) : range;
}

/// Only where the corners hide no more than a part of a cell from a close look.
void roundCorners(Drawing& drawing, const Viewport& viewport) {
    constexpr double radius = 3.5;
    const QSizeF tile = viewport.toScreen(drawing.arrangement.tileRect(0)).size();
    if (std::min(tile.width(), tile.height()) < 48) {
        return;
    }
    QPainter painter(&drawing.image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setCompositionMode(QPainter::CompositionMode_Clear);
    painter.translate(-viewport.toScreen(drawing.area).topLeft());
    const QRectF nearby = viewport.frame().adjusted(-9, -9, 9, 9);
    for (const int64_t number : tilesWithin(drawing.arrangement, drawing.area)) {
        const QRectF rect = viewport.toScreen(drawing.arrangement.tileRect(number)) & nearby;
        QPainterPath corners;
        corners.addRect(rect.adjusted(-1, -1, 1, 1));
        corners.addRoundedRect(rect, radius, radius);
        painter.fillPath(corners, Qt::black);
    }
}

} // namespace

Colouring colouringOf(const Picture& picture, const Arrangement& arrangement) {
    Colouring colouring{picture.map, picture.range, picture.rangeRule == RangeRule::EachTile};
    if (picture.rangeRule != RangeRule::Fixed) {
        colouring.range = automaticRange(picture.tensor, arrangement, picture.map);
    }
    if (picture.rangeRule == RangeRule::Full && picture.view.mode != View::Mode::Bars) {
        colouring.range = fullRange(picture, colouring.range);
    }
    if (picture.photo) {
        colouring.backdrop = thumbnail(*picture.photo, backdropSize);
    }
    return colouring;
}

Drawing draw(const Tensor& tensor, const Arrangement& arrangement, const Colouring& colouring,
             const Viewport& viewport, double pixelRatio) {
    const QRectF covered = viewport.covered();
    const QRect pixels =
        QRectF(covered.topLeft() * pixelRatio, covered.size() * pixelRatio).toAlignedRect();
    const QRectF target(QPointF(pixels.topLeft()) / pixelRatio, QSizeF(pixels.size()) / pixelRatio);
    Drawing drawing{tensor, arrangement, colouring, viewport.toCells(target)};

    if (arrangement.view().mode == View::Mode::Bars) {
        drawing.image = renderBars(tensor, arrangement, colouring, drawing.area, pixels.size());
        return drawing;
    }
    // Cells of about a pixel look ragged unless each pixel is the mean of several samples.
    const QSizeF cell = viewport.cellSize() * pixelRatio;
    const int samples = std::min(cell.width(), cell.height()) < 3 ? 2 : 1;
    drawing.image =
        renderCells(tensor, arrangement, colouring, drawing.area, pixels.size() * samples)
            .scaled(pixels.size(), Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    if (!drawing.image.isNull()) {
        drawing.image.setDevicePixelRatio(pixelRatio);
        roundCorners(drawing, viewport);
    }
    return drawing;
}

Ints tilesWithin(const Arrangement& arrangement, const QRectF& cells) {
    const auto tileAt = [](const Arrangement::Direction& direction, double coordinate) {
        const double tile = std::max(coordinate, 0.0) / direction.pitch();
        return std::min(static_cast<int64_t>(tile), direction.tiles - 1);
    };
    const Arrangement::Direction& across = arrangement.across();
    const Arrangement::Direction& down = arrangement.down();
    Ints tiles;
    for (int64_t row = tileAt(down, cells.top()); row <= tileAt(down, cells.bottom()); ++row) {
        const int64_t last = std::min(row * across.tiles + tileAt(across, cells.right()),
                                      arrangement.tileCount() - 1);
        for (int64_t tile = row * across.tiles + tileAt(across, cells.left()); tile <= last;
             ++tile) {
            tiles.push_back(tile);
        }
    }
    return tiles;
}

} // namespace kernelscope
