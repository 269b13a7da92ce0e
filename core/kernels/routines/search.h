#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

/// Bytes that are the same for equal elements of one dtype, for hashing.
std::string elementKey(const Tensor& tensor, int64_t index);

/// (x) → the int32 positions of the k largest along the last axis, largest first. NaN counts as
/// the largest, and of equals the first wins.
Routine topK(int64_t k);

/// (sorted [rows, n], values [rows, m]) → where each value would go in its row: before its
/// equals, or after them.
Routine searchSorted(bool after, DType indexType);

/// (x) → the int64 coordinates [n, rank] of the elements that are not zero.
Routine nonZero();

/// (x) → the position of the first of each distinct slice along the axis, which of those each
/// slice equals, and how often each occurs.
Routine unique(int axis, DType indexType);

/// (x, y), vectors → the positions in x of the values that y lacks.
Routine difference(DType indexType);

/// (values [rows, n] or any shape, weights or an empty tensor) → for each row, the count or
/// total weight of each integer under `bins`; with `binary`, 1 for any.
Routine bincount(int64_t bins, bool byRow, bool binary);

} // namespace kernelscope::routines
