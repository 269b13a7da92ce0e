#pragma once

#include "core/picture/colouring.h"

namespace kernelscope {

/// Draws the part `area` of an arrangement into `size` pixels, each from the cell under its
/// middle, so the cost does not grow with the tensor. Gaps are transparent.
QImage renderCells(const Tensor& tensor, const Arrangement& arrangement, const Colouring& colouring,
                   const QRectF& area, QSize size);

/// The same for a view in bars, which fill the height. Where several share a pixel, the longest
/// of up to `barsPerPixel` show.
QImage renderBars(const Tensor& tensor, const Arrangement& arrangement, const Colouring& colouring,
                  const QRectF& area, QSize size, int64_t barsPerPixel = 1 << 16);

} // namespace kernelscope
