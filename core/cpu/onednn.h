#pragma once

#include "core/cpu/kernels.h"

/// Products of floats on oneDNN. Each adds the bias, if there is one, and does not clamp.
namespace kernelscope::cpu::onednn {

void convolve(const kernel::Window& window, int64_t groups, Operands& operands);
void convolveTransposed(const kernel::Window& window, Operands& operands);

/// One pair of matrices, with no bias.
void multiply(const kernel::MatMul& product, const kernel::MatMulLayout& layout, const float* a,
              const float* b, float* output);

} // namespace kernelscope::cpu::onednn
