#pragma once

#include "core/picture/arrangement.h"

#include <QTransform>

namespace kernelscope {

/// How far a picture is enlarged, and about which point. It depends on no size, so pictures can
/// share one.
struct Zoom {
    /// 1 fits the whole picture.
    double factor = 1;
    /// The point in the middle of the frame, in fractions of the picture.
    QPointF centre{0.5, 0.5};

    bool operator==(const Zoom&) const = default;
};

/// Maps an arrangement's cells to a frame on the screen. Cells are square, except that bars fill
/// the height, and a long, thin matrix is widened until zooming makes that needless.
class Viewport {
public:
    /// The zoom is held to what keeps the picture in the frame.
    Viewport(const Arrangement& arrangement, const QRectF& frame, Zoom zoom = {});

    Zoom zoom() const { return zoom_; }
    const QRectF& frame() const { return frame_; }
    /// Of one cell, in pixels.
    QSizeF cellSize() const { return cell_; }

    QRectF toScreen(const QRectF& cells) const { return transform_.mapRect(cells); }
    QRectF toCells(const QRectF& pixels) const;
    QPointF toCells(QPointF pixel) const;
    /// The part of the frame that the picture covers.
    QRectF covered() const { return toScreen({{}, picture_}) & frame_; }

    /// Keeps what is under `anchor` in its place.
    Zoom zoomedBy(double factor, QPointF anchor) const;
    Zoom pannedBy(QPointF pixels) const;

private:
    QSizeF cellSizeAt(double factor) const;
    double largestFactor() const;

    QSizeF picture_;
    QRectF frame_;
    bool bars_;
    bool stretches_;
    double fittedCell_;
    Zoom zoom_;
    QSizeF cell_;
    QTransform transform_;
};

} // namespace kernelscope
