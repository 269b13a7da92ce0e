#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

/// The row splits of a ragged axis over that many items: from 0, never falling, and ending there.
Ints checkedSplits(const Tensor& splits, int64_t items);

/// (indices, splits of each ragged axis...) → the splits of the picked rows, an axis at a time,
/// then their positions among the `items` values.
Routine raggedGather(int64_t items);

/// How one ragged axis says which items are in which row.
enum class Partition { RowSplits, RowOfEachItem };

/// (a tensor for each partition...) → for each cell of the dense tensor, its position among the
/// `items` values, or `items` where it has none. `sizes` has one more axis than there are
/// partitions, with -1 for whatever fits. `rows` is needed if the first is RowOfEachItem.
Routine raggedToDense(std::vector<Partition> partitions, Shape sizes, std::optional<int64_t> rows,
                      int64_t items);

} // namespace kernelscope::routines
