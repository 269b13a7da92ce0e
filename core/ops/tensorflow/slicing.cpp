#include "core/ops/common/layout.h"
#include "core/ops/tensorflow/families.h"
#include "core/support/limits.h"

#include <bit>

namespace kernelscope::ops::tensorflow {
namespace {

Values lowerSlice(OpContext& op) {
    const Value& x = op.input(0);
    const Ints begin = op.ints(1);
    const Ints sizes = op.ints(2);
    require(std::ssize(begin) == x.rank() && std::ssize(sizes) == x.rank(),
            "a slice of shape {} needs {} starts and sizes", x.shape(), x.rank());
    std::vector<Range> ranges;
    for (int axis = 0; axis < x.rank(); ++axis) {
        const int64_t start = checkedSize(begin[axis], "the start of a slice");
        require(start <= x.shape()[axis], "a slice cannot start at {} on axis {} of shape {}",
                start, axis, x.shape());
        ranges.push_back({start, sizes[axis] == -1 ? x.shape()[axis] - start : sizes[axis]});
    }
    return {slice(op, x, ranges)};
}

/// An attribute with one bit for each entry of a StridedSlice.
class Mask {
public:
    Mask(const OpContext& op, std::string_view name, size_t entries)
        : bits_(op.attribute<int64_t>(name, 0) & ((uint64_t{1} << entries) - 1)) {}

    bool has(size_t entry) const { return ((bits_ >> entry) & 1) != 0; }
    int count() const { return std::popcount(bits_); }
    /// The value, unless the entry's bit leaves it out.
    std::optional<int64_t> unless(size_t entry, int64_t value) const {
        return has(entry) ? std::nullopt : std::optional(value);
    }

private:
    uint64_t bits_;
};

Values lowerStridedSlice(OpContext& op) {
    const Shape& input = op.input(0).shape();
    const Ints begin = op.ints(1);
    const Ints end = op.ints(2);
    const Ints steps = op.ints(3);
    const size_t entries = begin.size();
    require(end.size() == entries && steps.size() == entries && entries < 64,
            "begin, end and strides must have one length, under 64");
    const Mask openBegin(op, "begin_mask", entries);
    const Mask openEnd(op, "end_mask", entries);
    const Mask ellipsis(op, "ellipsis_mask", entries);
    const Mask newAxis(op, "new_axis_mask", entries);
    const Mask shrink(op, "shrink_axis_mask", entries);
    require(ellipsis.count() <= 1, "a slice can have only one ellipsis");
    int64_t unnamed = input.rank();
    for (size_t entry = 0; entry < entries; ++entry) {
        unnamed -= ellipsis.has(entry) || newAxis.has(entry) ? 0 : 1;
    }
    require(unnamed >= 0, "the slice has more axes than shape {}", input);

    std::vector<Range> ranges;
    Ints sizes;
    const auto nextSize = [&] { return input[std::ssize(ranges)]; };
    const auto keep = [&](Range range) {
        ranges.push_back(range);
        sizes.push_back(range.count);
    };
    const auto keepUnnamed = [&] {
        for (; unnamed > 0; --unnamed) {
            keep({0, nextSize()});
        }
    };
    for (size_t entry = 0; entry < entries; ++entry) {
        if (ellipsis.has(entry)) {
            keepUnnamed();
        } else if (newAxis.has(entry)) {
            sizes.push_back(1);
        } else if (shrink.has(entry)) {
            ranges.push_back({begin[entry] < 0 ? begin[entry] + nextSize() : begin[entry], 1});
        } else {
            keep(Range::clamped(openBegin.unless(entry, begin[entry]),
                                openEnd.unless(entry, end[entry]), steps[entry], nextSize()));
        }
    }
    keepUnnamed();
    return {reshape(op, slice(op, op.input(0), ranges), Shape(sizes))};
}

Values lowerSplit(OpContext& op) {
    const Value& x = op.input(1);
    const int64_t axis = op.integer(0);
    const auto count = op.attribute<int64_t>("num_split");
    require(count > 0 && count <= limits::parts && x.shape()[axis] % count == 0,
            "axis {} of shape {} cannot be split into {} equal parts", axis, x.shape(), count);
    return split(op, x, axis, Ints(count, x.shape()[axis] / count));
}

Values lowerSplitV(OpContext& op) {
    const Value& x = op.input(0);
    const int64_t axis = op.integer(2);
    Ints sizes = op.ints(1);
    if (const auto unknown = std::ranges::find(sizes, -1); unknown != sizes.end()) {
        *unknown = 0;
        int64_t rest = x.shape()[axis];
        for (const int64_t size : sizes) {
            rest -= checkedSize(size, "the size of a part");
        }
        *unknown = rest;
    }
    return split(op, x, axis, sizes);
}

Values lowerUnpack(OpContext& op) {
    const Value& x = op.input(0);
    const auto axis = op.attribute<int64_t>("axis", 0);
    const int64_t count = op.attribute("num", x.shape()[axis]);
    require(count == x.shape()[axis], "axis {} of shape {} does not have {} parts", axis, x.shape(),
            count);
    return unstack(op, x, axis);
}

} // namespace

OpFamily slicingOps() {
    using enum OpKind;
    return {
        {"Slice", Indexing, "Cuts out a box of elements.", "x begin size", lowerSlice},
        {"StridedSlice", Indexing, "Cuts out elements as Python's x[begin:end:stride] does.",
         "x begin end strides", lowerStridedSlice},
        {"Split", Indexing, "Cuts an axis into equal parts.", "axis x", lowerSplit},
        {"SplitV", Indexing, "Cuts an axis into parts of given sizes.", "x sizes axis",
         lowerSplitV},
        {"Unpack", Indexing, "Gives one tensor for each position along an axis.", "x", lowerUnpack},
    };
}

} // namespace kernelscope::ops::tensorflow
