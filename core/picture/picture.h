#pragma once

#include "core/picture/colouring.h"

namespace kernelscope {

/// A whole tensor in its default view, for a file. An image has one pixel an element; a small
/// picture is enlarged by a whole factor, and a huge one sampled. Never null: a tensor with no
/// elements gives one transparent pixel.
QImage renderPicture(const Tensor& tensor, ViewHint hint = ViewHint::None);

/// The same, for a view and colours of the caller's choosing.
QImage renderPicture(const Tensor& tensor, const Arrangement& arrangement,
                     const Colouring& colouring);

/// A picture whose longer side is `size` pixels: the photo, a lively channel, the matrix or the
/// bars. It reads a few thousand elements, however many there are. Null for what is better shown
/// as text: one element or none, strings and handles.
QImage thumbnail(const Tensor& tensor, int size, ViewHint hint = ViewHint::None);

/// Diverging for weights, whose sign matters; otherwise sequential.
ColourMap defaultColourMap(ViewHint hint);

} // namespace kernelscope
