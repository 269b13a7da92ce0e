#pragma once

#include "core/ops/common/elementwise.h"

/// Helpers that move elements without changing them. Axes may be negative.
namespace kernelscope::ops {

void requireRank(const Value& x, int rank, std::string_view what);
/// 0 to count - 1.
Ints countUpTo(int64_t count);
/// With its one size of -1, if any, set so that it holds `count` elements.
Shape inferSize(const Shape& shape, int64_t count);

Value reshape(KernelSink& sink, const Value& x, const Shape& shape);
Value expandDims(KernelSink& sink, const Value& x, int64_t axis);
/// A vector, shaped to broadcast along one axis of a tensor of that rank.
Value alongAxis(KernelSink& sink, const Value& vector, int axis, int rank);

/// The Strided kernel, or a reshape if it would read every element in order.
Value strided(KernelSink& sink, const Value& x, kernel::Strided view);

Value transpose(KernelSink& sink, const Value& x, const Ints& order);
/// Splits the axes as in `parts`, reorders those, and merges them into `shape`.
Value rearrange(KernelSink& sink, const Value& x, const Shape& parts, const Ints& order,
                const Shape& shape);
Value moveAxis(KernelSink& sink, const Value& x, int64_t from, int64_t to);
Value toChannelsLast(KernelSink& sink, const Value& x);
Value toChannelsFirst(KernelSink& sink, const Value& x);

/// The positions start, start + step, ... that a slice takes from one axis.
struct Range {
    int64_t start = 0;
    int64_t count = 0;
    int64_t step = 1;

    /// Python's `begin:end:step` on an axis of that size.
    static Range clamped(std::optional<int64_t> begin, std::optional<int64_t> end, int64_t step,
                         int64_t size);
};

/// One range for each axis. One that leaves its axis is refused.
Value slice(KernelSink& sink, const Value& x, const std::vector<Range>& ranges);
Value sliceAxis(KernelSink& sink, const Value& x, int64_t axis, Range range);
/// The sizes must add up to the axis.
Values split(KernelSink& sink, const Value& x, int64_t axis, const Ints& sizes);
Values unstack(KernelSink& sink, const Value& x, int64_t axis);
Value reverse(KernelSink& sink, const Value& x, const Ints& axes);

Value concat(KernelSink& sink, const Values& parts, int64_t axis);
Value stack(KernelSink& sink, const Values& parts, int64_t axis);

Value broadcastTo(KernelSink& sink, const Value& x, const Shape& shape);
Value tile(KernelSink& sink, const Value& x, const Ints& multiples);
Value fill(KernelSink& sink, const Value& element, const Shape& shape);
/// Empty strings for a string dtype.
Value zeros(KernelSink& sink, const TensorSpec& spec);
Value pad(KernelSink& sink, const Value& x, const kernel::Pad& padding);

} // namespace kernelscope::ops
