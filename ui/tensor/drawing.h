#pragma once

#include "core/picture/colouring.h"
#include "ui/tensor/viewport.h"

namespace kernelscope {

/// How a picture gets the values at the ends of its colour map.
enum class RangeRule {
    Automatic, ///< See automaticRange().
    Full,      ///< From the least finite value to the greatest.
    EachTile,  ///< Automatic, for each tile by itself.
    Fixed,
};

/// A tensor, and how to show it.
struct Picture {
    Tensor tensor;
    View view = defaultView({0});
    ColourMap map = ColourMap::Lagoon;
    RangeRule rangeRule = RangeRule::Automatic;
    /// For RangeRule::Fixed.
    ValueRange range;
    /// An image to show under each tile.
    std::optional<Tensor> photo;
};

/// The pixels of part of a picture, and what they were made from.
struct Drawing {
    Tensor tensor;
    Arrangement arrangement;
    Colouring colouring;
    /// The cells that `image` covers.
    QRectF area;
    QImage image;
};

// Both are for any thread.

Colouring colouringOf(const Picture& picture, const Arrangement& arrangement);
Drawing draw(const Tensor& tensor, const Arrangement& arrangement, const Colouring& colouring,
             const Viewport& viewport, double pixelRatio);

/// The tiles that reach into some cells.
Ints tilesWithin(const Arrangement& arrangement, const QRectF& cells);

} // namespace kernelscope
