#include "ui/tensor/viewport.h"

#include <algorithm>

namespace kernelscope {
namespace {

// Sizes of a cell, in pixels.
constexpr double largestFittedCell = 96;
constexpr double largestStretchedCell = 56;
constexpr double largestCell = 160;

/// A picture more elongated than this is stretched.
constexpr double thinnest = 6;
/// So is a tall matrix of few columns, such as boxes or key points, to make room for its numbers.
constexpr double mostColumnsOfList = 8;

/// A picture smaller than its frame is centred; a larger one leaves no part of the frame empty.
double heldCentre(double centre, double pictureLength, double frameLength) {
    const double margin = frameLength / pictureLength / 2;
    return margin >= 0.5 ? 0.5 : std::clamp(centre, margin, 1 - margin);
}

} // namespace

Viewport::Viewport(const Arrangement& arrangement, const QRectF& frame, Zoom zoom)
    : picture_(arrangement.size()), frame_(frame.topLeft(), frame.size().expandedTo({1, 1})),
      bars_(arrangement.view().mode == View::Mode::Bars) {
    const double aspect = picture_.width() / picture_.height();
    const bool listOfRows = arrangement.view().channels == noAxis &&
                            picture_.width() <= mostColumnsOfList && aspect < 0.5;
    stretches_ =
        listOfRows || (arrangement.tileCount() == 1 && std::max(aspect, 1 / aspect) > thinnest);
    fittedCell_ = std::min(frame_.width() / picture_.width(), largestFittedCell);
    if (!bars_) {
        fittedCell_ = std::min(fittedCell_, frame_.height() / picture_.height());
    }

    zoom_.factor = std::clamp(zoom.factor, 1.0, largestFactor());
    cell_ = cellSizeAt(zoom_.factor);
    const double width = picture_.width() * cell_.width();
    const double height = picture_.height() * cell_.height();
    zoom_.centre = {heldCentre(zoom.centre.x(), width, frame_.width()),
                    heldCentre(zoom.centre.y(), height, frame_.height())};
    const QPointF origin =
        frame_.center() - QPointF(zoom_.centre.x() * width, zoom_.centre.y() * height);
    transform_ = QTransform(cell_.width(), 0, 0, cell_.height(), origin.x(), origin.y());
}

double Viewport::largestFactor() const {
    return largestCell / fittedCell_;
}

QSizeF Viewport::cellSizeAt(double factor) const {
    const double side = fittedCell_ * factor;
    if (bars_) {
        return {side, frame_.height()};
    }
    if (!stretches_) {
        return {side, side};
    }
    const QSizeF filling(frame_.width() / picture_.width(), frame_.height() / picture_.height());
    return filling.boundedTo({largestStretchedCell, largestStretchedCell}).expandedTo({side, side});
}

// QTransform refuses to invert the tiny scales of a huge picture.
QPointF Viewport::toCells(QPointF pixel) const {
    return {(pixel.x() - transform_.dx()) / cell_.width(),
            (pixel.y() - transform_.dy()) / cell_.height()};
}

QRectF Viewport::toCells(const QRectF& pixels) const {
    return {toCells(pixels.topLeft()), toCells(pixels.bottomRight())};
}

Zoom Viewport::zoomedBy(double factor, QPointF anchor) const {
    const double next = std::clamp(zoom_.factor * factor, 1.0, largestFactor());
    const QSizeF cell = cellSizeAt(next);
    const QPointF held = toCells(anchor);
    const QPointF toCentre = frame_.center() - anchor;
    return {next,
            {(held.x() + toCentre.x() / cell.width()) / picture_.width(),
             (held.y() + toCentre.y() / cell.height()) / picture_.height()}};
}

Zoom Viewport::pannedBy(QPointF pixels) const {
    const QPointF centre = toCells(frame_.center() - pixels);
    return {zoom_.factor, {centre.x() / picture_.width(), centre.y() / picture_.height()}};
}

} // namespace kernelscope
