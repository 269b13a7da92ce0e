#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

/// (x) → the int32 positions of the k largest along the last axis, largest first. NaN counts as
/// the largest, and of equals the first wins.
Routine topK(const Shape& x, int64_t k);

/// (sorted [rows, n], values [rows, m]) → where each value would go in its row: before its
/// equals, or after them.
Routine searchSorted(const Shape& sorted, const TensorSpec& result, bool after);

/// (x) → the int64 coordinates [n, rank] of the elements that are not zero.
Routine nonZero();

/// (x) → the position of the first of each distinct row, which of those each row equals, and how
/// often each occurs.
Routine unique(DType indexType);

/// (x, y), vectors → the positions in x of the values that y lacks.
Routine difference(DType indexType);

/// (values, weights or an empty tensor) → the count or total weight of each integer; with
/// `binary`, 1 for any. A result of [rows, bins] rather than [bins] counts each row by itself.
Routine bincount(const TensorSpec& result, bool binary);

} // namespace kernelscope::routines
