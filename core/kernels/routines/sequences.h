#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

/// () → the tensor.
Routine literal(std::string_view name, Tensor tensor);

/// () → start, start + step, ... short of the limit. All three are scalars of one dtype.
Routine range(const Tensor& start, const Tensor& limit, const Tensor& step);

/// (starts, limits, steps), scalars or vectors → the row splits, and one range for each row.
Routine raggedRange(DType splitType);

/// () → `count` evenly spaced numbers, the first `start` and the last `stop`.
Routine linSpace(DType dtype, double start, double stop, int64_t count);

} // namespace kernelscope::routines
