#pragma once

#include "core/picture/arrangement.h"

namespace kernelscope {

/// Rectangles that cover exactly the cells of some elements, in as few pieces as rows allow.
/// Indices that the view does not show are passed over. Past `limit` pieces, each tile's are
/// replaced by the box around them.
std::vector<QRectF> outlineOf(const Arrangement& arrangement, const Ints& indices,
                              size_t limit = 4096);

} // namespace kernelscope
