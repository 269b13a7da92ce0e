#include "core/ops/common/layout.h"

#include "core/support/limits.h"

#include <fmt/format.h>

#include <numeric>

namespace kernelscope::ops {
namespace {

bool readsAllInOrder(const kernel::Strided& view, const Value& x) {
    if (view.offset != 0 || view.shape.count() != x.count()) {
        return false;
    }
    const Ints dense = view.shape.strides();
    for (int axis = 0; axis < view.shape.rank(); ++axis) {
        if (view.shape[axis] > 1 && view.strides[axis] != dense[axis]) {
            return false;
        }
    }
    return true;
}

std::vector<Range> wholeRanges(const Shape& shape) {
    std::vector<Range> ranges;
    for (const int64_t size : shape) {
        ranges.push_back({0, size});
    }
    return ranges;
}

bool fits(const Range& range, int64_t size) {
    if (range.count <= 0) {
        return range.count == 0;
    }
    const int64_t room = range.step > 0 ? size - 1 - range.start : -range.start;
    return range.start >= 0 && range.start < size && range.count - 1 <= room / range.step;
}

Value readRanges(KernelSink& sink, const Value& x, const std::vector<Range>& ranges,
                 std::string_view purpose) {
    require(std::ssize(ranges) == x.rank(), "a slice of {} axes does not fit shape {}",
            ranges.size(), x.shape());
    Ints sizes;
    for (int axis = 0; axis < x.rank(); ++axis) {
        const Range& range = ranges[axis];
        require(fits(range, x.shape()[axis]),
                "{} elements from position {} are out of range for axis {} of shape {}",
                range.count, range.start, axis, x.shape());
        sizes.push_back(range.count);
    }
    kernel::Strided view{Shape(sizes), x.shape().strides(), 0, purpose};
    for (int axis = 0; axis < x.rank() && view.shape.count() > 0; ++axis) {
        view.offset += ranges[axis].start * view.strides[axis];
        view.strides[axis] *= ranges[axis].count > 1 ? ranges[axis].step : 1;
    }
    return strided(sink, x, std::move(view));
}

/// Repeats only the axes `first` to `last` - 1.
Value tileAxes(KernelSink& sink, const Value& x, const Ints& multiples, int first, int last) {
    const Ints dense = x.shape().strides();
    Shape shape = x.shape();
    Ints sizes;
    Ints strides;
    for (int axis = 0; axis < x.rank(); ++axis) {
        if (axis >= first && axis < last && multiples[axis] != 1) {
            sizes.push_back(multiples[axis]);
            strides.push_back(0);
            shape[axis] *= multiples[axis];
        }
        sizes.push_back(x.shape()[axis]);
        strides.push_back(dense[axis]);
    }
    return reshape(sink, strided(sink, x, {Shape(sizes), strides, 0, "Tile"}), shape);
}

} // namespace

void requireRank(const Value& x, int rank, std::string_view what) {
    require(x.rank() == rank, "{} must have rank {}, not shape {}", what, rank, x.shape());
}

Ints countUpTo(int64_t count) {
    Ints numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

Shape inferSize(const Shape& shape, int64_t count) {
    const int64_t axis = std::ranges::find(shape, Shape::anySize) - shape.begin();
    const Shape known = axis < shape.rank() ? shape.without(axis) : shape;
    require(known.isFixed(), "shape {} has more than one unknown or negative dimension", shape);
    const bool infers = axis < shape.rank() && known.count() > 0;
    Shape result = infers ? shape.with(axis, count / known.count()) : shape;
    require(result.isFixed() && result.count() == count, "{} elements do not fit shape {}", count,
            shape);
    return result;
}

Value reshape(KernelSink& sink, const Value& x, const Shape& shape) {
    return x.shape() == shape ? x : sink.call(kernel::Reshape{shape}, {x});
}

Value expandDims(KernelSink& sink, const Value& x, int64_t axis) {
    return reshape(sink, x, x.shape().inserting(axis, 1));
}

Value alongAxis(KernelSink& sink, const Value& vector, int axis, int rank) {
    return reshape(sink, vector, Shape(Ints(rank - axis, 1)).with(0, vector.count()));
}

Value strided(KernelSink& sink, const Value& x, kernel::Strided view) {
    if (readsAllInOrder(view, x)) {
        return reshape(sink, x, view.shape);
    }
    return sink.call(std::move(view), {x});
}

Value transpose(KernelSink& sink, const Value& x, const Ints& order) {
    require(std::ssize(order) == x.rank(), "the order [{}] does not fit shape {}",
            fmt::join(order, ", "), x.shape());
    const Ints dense = x.shape().strides();
    std::vector<bool> taken(x.rank());
    kernel::Strided view{x.shape(), dense, 0, "Transpose"};
    for (int axis = 0; axis < x.rank(); ++axis) {
        const int source = x.shape().resolveAxis(order[axis]);
        require(!taken[source], "the order [{}] repeats an axis", fmt::join(order, ", "));
        taken[source] = true;
        view.shape[axis] = x.shape()[source];
        view.strides[axis] = dense[source];
    }
    return strided(sink, x, std::move(view));
}

Value rearrange(KernelSink& sink, const Value& x, const Shape& parts, const Ints& order,
                const Shape& shape) {
    return reshape(sink, transpose(sink, reshape(sink, x, parts), order), shape);
}

Value moveAxis(KernelSink& sink, const Value& x, int64_t from, int64_t to) {
    const Shape others = Shape(countUpTo(x.rank())).without(from);
    return transpose(sink, x, others.inserting(to, x.shape().resolveAxis(from)).sizes());
}

Value toChannelsLast(KernelSink& sink, const Value& x) {
    return moveAxis(sink, x, 1, -1);
}

Value toChannelsFirst(KernelSink& sink, const Value& x) {
    return moveAxis(sink, x, -1, 1);
}

Range Range::clamped(std::optional<int64_t> begin, std::optional<int64_t> end, int64_t step,
                     int64_t size) {
    require(step != 0, "the step of a slice cannot be 0");
    step = std::clamp(step, -size - 1, size + 1);
    const int64_t low = step > 0 ? 0 : -1;
    const int64_t high = low + size;
    const auto resolve = [&](int64_t index) {
        return std::clamp(index < 0 ? index + size : index, low, high);
    };
    const int64_t first = begin ? resolve(*begin) : (step > 0 ? low : high);
    const int64_t last = end ? resolve(*end) : (step > 0 ? high : low);
    const int64_t distance = step > 0 ? last - first : first - last;
    return {first, distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0, step};
}

Value slice(KernelSink& sink, const Value& x, const std::vector<Range>& ranges) {
    return readRanges(sink, x, ranges, "Slice");
}

Value sliceAxis(KernelSink& sink, const Value& x, int64_t axis, Range range) {
    std::vector<Range> ranges = wholeRanges(x.shape());
    ranges[x.shape().resolveAxis(axis)] = range;
    return slice(sink, x, ranges);
}

Values split(KernelSink& sink, const Value& x, int64_t axis, const Ints& sizes) {
    int64_t total = 0;
    for (const int64_t size : sizes) {
        total += checkedSize(size, "the size of a part");
    }
    require(total == x.shape()[axis], "parts of {} in all do not fill axis {} of shape {}", total,
            axis, x.shape());
    Values parts;
    int64_t start = 0;
    for (const int64_t size : sizes) {
        parts.push_back(sliceAxis(sink, x, axis, {start, size}));
        start += size;
    }
    return parts;
}

Values unstack(KernelSink& sink, const Value& x, int64_t axis) {
    const int64_t count = x.shape()[axis];
    require(count <= limits::parts, "{} parts are past the limit of {}", count, limits::parts);
    const Shape dense(x.shape().strides());
    kernel::Strided view{x.shape().without(axis), dense.without(axis).sizes(), 0, "Slice"};
    Values parts;
    for (int64_t index = 0; index < count; ++index) {
        view.offset = x.count() > 0 ? index * dense[axis] : 0;
        parts.push_back(strided(sink, x, view));
    }
    return parts;
}

Value reverse(KernelSink& sink, const Value& x, const Ints& axes) {
    const bool isImage = x.rank() == 3 || x.rank() == 4;
    if (isImage && axes.size() == 1 && x.shape().resolveAxis(axes[0]) == x.rank() - 2) {
        const Value images = x.rank() == 3 ? expandDims(sink, x, 0) : x;
        return reshape(sink, sink.call(kernel::FlipLeftRight{}, {images}), x.shape());
    }
    std::vector<Range> ranges = wholeRanges(x.shape());
    for (const int64_t axis : axes) {
        Range& range = ranges[x.shape().resolveAxis(axis)];
        require(range.step > 0, "axis {} is given twice", axis);
        range = {range.count - 1, range.count, -1};
    }
    return readRanges(sink, x, ranges, "Reverse");
}

Value concat(KernelSink& sink, const Values& parts, int64_t axis) {
    require(!parts.empty(), "there is nothing to join");
    const int resolved = parts.front().shape().resolveAxis(axis);
    return parts.size() == 1 ? parts.front() : sink.call(kernel::Concat{resolved}, parts);
}

Value stack(KernelSink& sink, const Values& parts, int64_t axis) {
    require(!parts.empty(), "there is nothing to stack");
    const Shape& partShape = parts.front().shape();
    const Shape shape = partShape.inserting(axis, std::ssize(parts));
    const int resolved = shape.resolveAxis(axis);
    Values joinable;
    for (const Value& part : parts) {
        require(part.shape() == partShape, "shapes {} and {} cannot be stacked", partShape,
                part.shape());
        // Joining along the axis that follows the new one puts the elements in the same order.
        joinable.push_back(resolved < part.rank() ? part : expandDims(sink, part, resolved));
    }
    return reshape(sink, concat(sink, joinable, resolved), shape);
}

Value broadcastTo(KernelSink& sink, const Value& x, const Shape& shape) {
    return strided(sink, x, {shape, broadcastStrides(x.shape(), shape), 0, "Broadcast"});
}

Value tile(KernelSink& sink, const Value& x, const Ints& multiples) {
    require(std::ssize(multiples) == x.rank(), "{} multiples do not fit shape {}", multiples.size(),
            x.shape());
    Shape shape = x.shape();
    for (int axis = 0; axis < x.rank(); ++axis) {
        shape[axis] = Shape{checkedSize(multiples[axis], "a multiple"), shape[axis]}.count();
    }
    TensorSpec{x.dtype(), shape}.checkLimits();
    if (shape.count() == 0) {
        return zeros(sink, {x.dtype(), shape});
    }
    // Each repeated axis makes two of a view, and shaders take eight.
    const int axesPerCall = x.rank() <= 4 ? 4 : 3;
    Value result = x;
    for (int last = x.rank(); last > 0; last -= axesPerCall) {
        result = tileAxes(sink, result, multiples, std::max(last - axesPerCall, 0), last);
    }
    return result;
}

Value fill(KernelSink& sink, const Value& element, const Shape& shape) {
    require(element.count() == 1, "the value to fill with must be a scalar, not shape {}",
            element.shape());
    return strided(sink, element, {shape, Ints(shape.rank(), 0), 0, "Fill"});
}

Value zeros(KernelSink& sink, const TensorSpec& spec) {
    require(!isHandle(spec.dtype), "a {} handle has no zero", spec.dtype);
    return fill(sink, sink.constant(Tensor::zeros({spec.dtype, {}})), spec.shape);
}

Value pad(KernelSink& sink, const Value& x, const kernel::Pad& padding) {
    require(std::ssize(padding.before) == x.rank(), "paddings for {} axes do not fit shape {}",
            padding.before.size(), x.shape());
    int64_t total = 0;
    for (int axis = 0; axis < x.rank(); ++axis) {
        total += checkedSize(padding.before[axis], "a padding");
        total += checkedSize(padding.after[axis], "a padding");
    }
    return total == 0 ? x : sink.call(padding, {x});
}

} // namespace kernelscope::ops
