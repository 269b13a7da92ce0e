#pragma once

#include "core/ops/lowering.h"

namespace kernelscope::ops {

/// An equation such as "...ij,jk->...ik", as transposes, sums and matrix products.
Value einsum(KernelSink& sink, std::string_view equation, const Values& operands);

} // namespace kernelscope::ops
