#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

/// (x), complex → the discrete Fourier transform of the last axis, or its inverse.
Routine fourier(const TensorSpec& x, bool inverse);

/// (x), floats cut or padded to `length` → the `length` / 2 + 1 terms that are not redundant.
Routine realFourier(const TensorSpec& x, int64_t length);

/// (those terms, cut or padded) → `length` floats.
Routine inverseRealFourier(const TensorSpec& x, int64_t length);

} // namespace kernelscope::routines
