#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

/// A hash table over a tensor's slices along its first axis. Elements compare as numbers do: -0
/// equals 0, and NaN equals nothing.
class RowIndex {
public:
    explicit RowIndex(Tensor rows);

    /// For each row, the position of the first that equals it, which may be its own.
    const std::vector<int32_t>& firsts() const { return firsts_; }

    /// The same for other rows of that dtype and size, with -1 where none is equal.
    std::vector<int32_t> find(const Tensor& others) const;

private:
    /// The bucket that holds an equal row, or else the free one where this row would go.
    template <typename T>
    size_t bucketFor(std::span<const T> row) const;

    Tensor rows_;
    int64_t width_;
    std::vector<int32_t> buckets_;
    std::vector<int32_t> firsts_;
};

} // namespace kernelscope::routines
