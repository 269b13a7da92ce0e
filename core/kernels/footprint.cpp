#include "core/kernels/footprint.h"

#include "core/kernels/taps.h"

#include <numeric>

namespace kernelscope::kernel {
namespace {

Reads listOf(int input, std::string role, Ints indices) {
    const Shape layout{std::ssize(indices)};
    return {input, std::move(role), std::move(indices), layout};
}

Ints progression(int64_t first, int64_t count, int64_t step) {
    Ints indices(count);
    for (int64_t term = 0; term < count; ++term) {
        indices[term] = first + term * step;
    }
    return indices;
}

} // namespace

/// The reads of one output element, by kernel.
class Footprints::Finder {
public:
    using Found = std::vector<Reads>;

    Finder(const Footprints& call, int64_t index) : call_(call), index_(index) {}

    Found operator()(const Identity& /*identity*/) const { return same(); }
    Found operator()(const Reshape& /*reshape*/) const { return same(); }
    Found operator()(const Cast& /*cast*/) const { return same(); }
    Found operator()(const Unary& /*unary*/) const { return same(); }
    Found operator()(const Routine& /*routine*/) const { return {}; }

    Found operator()(const Binary& /*binary*/) const {
        return {broadcastRead(0, "a"), broadcastRead(1, "b")};
    }

    Found operator()(const Select& /*select*/) const {
        const Reads condition = broadcastRead(0, "condition");
        const bool taken = call_.controls_[0].number(condition.indices[0]) != 0;
        return {condition, taken ? broadcastRead(1, "if true") : broadcastRead(2, "if false")};
    }

    Found operator()(const AddN& /*sum*/) const {
        Found terms;
        for (int input = 0; input < std::ssize(call_.inputs_); ++input) {
            terms.push_back(listOf(input, fmt::format("input {}", input), {index_}));
        }
        return terms;
    }

    Found operator()(const FlipLeftRight& /*flip*/) const {
        const Ints mirrored = Shape(at()).with(2, shape(0)[2] - 1 - at()[2]).sizes();
        return {listOf(0, "mirrored pixel", {shape(0).indexOf(mirrored)})};
    }

    Found operator()(const Strided& strided) const {
        const Ints position = at();
        return {listOf(0, "source",
                       {std::inner_product(position.begin(), position.end(),
                                           strided.strides.begin(), strided.offset)})};
    }

    Found operator()(const Pad& pad) const {
        Ints position = at();
        for (int axis = 0; axis < shape(0).rank(); ++axis) {
            position[axis] =
                PadAxis{shape(0)[axis], pad.before[axis]}.source(position[axis], pad.mode);
        }
        const bool padding = std::ranges::count(position, -1) > 0;
        return {
            listOf(0, padding ? "padding" : "source", {padding ? -1 : shape(0).indexOf(position)})};
    }

    Found operator()(const Concat& concat) const {
        Ints position = at();
        int input = 0;
        for (; position[concat.axis] >= shape(input)[concat.axis]; ++input) {
            position[concat.axis] -= shape(input)[concat.axis];
        }
        return {listOf(input, fmt::format("input {}", input), {shape(input).indexOf(position)})};
    }

    Found operator()(const Gather& gather) const {
        const GatherLayout layout = gatherLayout(gather, shape(0), shape(1));
        const int64_t block = index_ / layout.inner / layout.picks;
        const int64_t pick =
            block / layout.outer * layout.picks + index_ / layout.inner % layout.picks;
        const int64_t slice = block * layout.addressed.count() + call_.slices_[pick];
        const int depth = layout.addressed.rank();
        return {listOf(0, "source", {slice * layout.inner + index_ % layout.inner}),
                listOf(1, "index", progression(pick * depth, depth, 1))};
    }

    Found operator()(const Scatter& scatter) const {
        const GatherLayout layout = scatterLayout(shape(0), shape(1));
        const auto hits = std::ranges::equal_range(call_.updates_, index_ / layout.inner, {},
                                                   &std::pair<int64_t, int64_t>::first);
        Ints updates;
        for (const auto& [slice, update] : hits) {
            updates.push_back(update * layout.inner + index_ % layout.inner);
        }
        // Any index could have aimed at this element, so all of them decide it.
        Found found{listOf(1, "indices", progression(0, shape(1).count(), 1))};
        if (!updates.empty()) {
            found.insert(found.begin(),
                         listOf(2, "updates", scatter.add ? updates : Ints{updates.back()}));
        }
        if (scatter.add || updates.empty()) {
            found.insert(found.begin(), listOf(0, "base", {index_}));
        }
        return found;
    }

    Found operator()(const Reduce& reduce) const {
        return line(reduce.firstAxis, reduce.axisCount);
    }
    Found operator()(const ArgReduce& reduce) const { return line(reduce.axis, 1); }

    Found operator()(const Scan& scan) const {
        const AxisSplit split = splitAround(shape(0), scan.axis);
        const int64_t position = index_ / split.inner % split.size;
        const int64_t before = scan.reverse ? split.size - 1 - position : position;
        const int64_t step = scan.reverse ? -split.inner : split.inner;
        return {
            listOf(0, "values",
                   progression(index_ - before * step, before + (scan.exclusive ? 0 : 1), step))};
    }

    Found operator()(const MatMul& /*product*/) const { return products("row", "column"); }
    Found operator()(const Conv& /*conv*/) const { return products("window", "weights"); }
    Found operator()(const DepthwiseConv& /*conv*/) const { return products("window", "weights"); }
    Found operator()(const ConvTranspose& /*conv*/) const { return products("window", "weights"); }

    Found operator()(const Pool& pool) const {
        return {{0,
                 "window",
                 windowElements(pool.window, shape(0), at(), at()[3], 1),
                 {1, pool.window.rows.size, pool.window.columns.size}}};
    }

    Found operator()(const Resize& resize) const {
        const Ints position = at();
        const Blend row = ResizeAxis(resize, shape(0)[1], resize.height).source(position[1]);
        const Blend column = ResizeAxis(resize, shape(0)[2], resize.width).source(position[2]);
        const auto element = [&](int64_t y, int64_t x) {
            return shape(0).indexOf({position[0], y, x, position[3]});
        };
        if (resize.interpolation == Interpolation::Nearest) {
            return {listOf(0, "nearest pixel", {element(row.low, column.low)})};
        }
        return {{0,
                 "neighbours",
                 {element(row.low, column.low), element(row.low, column.high),
                  element(row.high, column.low), element(row.high, column.high)},
                 {1, 2, 2}}};
    }

    Found operator()(const Sample& sample) const {
        const int64_t channels = shape(0)[3];
        const int64_t point = index_ / channels;
        const int64_t grid = at()[0];
        const std::span<const float> points = call_.controls_[0].values<float>();
        const int64_t image = call_.controls_[1].values<int32_t>()[grid] * shape(0).count(1, 3);
        Ints neighbours;
        for (const auto [pixel, weight] : samplePixels(sample.interpolation, shape(0),
                                                       points[2 * point], points[2 * point + 1])) {
            if (weight != 0) {
                neighbours.push_back(pixel < 0 ? -1
                                               : (image + pixel) * channels + index_ % channels);
            }
        }
        return {listOf(0, "neighbours", neighbours), listOf(1, "point", {2 * point, 2 * point + 1}),
                listOf(2, "image", {grid})};
    }

private:
    const Shape& shape(int input) const { return call_.inputs_[input].shape; }
    Ints at() const { return call_.output_.coordinatesOf(index_); }
    Found same() const { return {listOf(0, "x", {index_})}; }

    Reads broadcastRead(int input, std::string role) const {
        const IndexSpace space{call_.output_.sizes(),
                               {broadcastStrides(shape(input), call_.output_)}};
        return listOf(input, std::move(role), {offsetAt(space, 0, index_)});
    }

    Found line(int firstAxis, int axisCount) const {
        const auto [outer, size, inner] = splitAround(shape(0), firstAxis, axisCount);
        return {listOf(0, "values",
                       progression(index_ / inner * size * inner + index_ % inner, size, inner))};
    }

    Found products(const char* inputRole, const char* weightRole) const {
        Taps taps = tapsOf(call_.kernel_, shape(0), shape(1), call_.output_, index_);
        Found found{{0, inputRole, std::move(taps.inputs), taps.layout},
                    {1, weightRole, std::move(taps.weights), taps.layout}};
        if (call_.inputs_.size() > 2) {
            found.push_back(listOf(2, "bias", {index_ % call_.output_[-1]}));
        }
        return found;
    }

    const Footprints& call_;
    int64_t index_;
};

Footprints::Footprints(Kernel kernel, std::vector<TensorSpec> inputs, const InputReader& read)
    : kernel_(std::move(kernel)), inputs_(std::move(inputs)),
      output_(outputSpec(kernel_, inputs_).shape) {
    if (std::holds_alternative<Select>(kernel_)) {
        controls_ = {read(0)};
    } else if (std::holds_alternative<Sample>(kernel_)) {
        controls_ = {read(1), read(2)};
    } else if (const auto* gather = std::get_if<Gather>(&kernel_)) {
        slices_ =
            addressedSlices(gatherLayout(*gather, inputs_[0].shape, inputs_[1].shape), read(1));
    } else if (std::holds_alternative<Scatter>(kernel_)) {
        for (const int64_t slice :
             addressedSlices(scatterLayout(output_, inputs_[1].shape), read(1))) {
            updates_.emplace_back(slice, std::ssize(updates_));
        }
        std::ranges::sort(updates_);
    }
}

std::vector<Reads> Footprints::of(int64_t index) const {
    return std::visit(Finder(*this, index), kernel_);
}

} // namespace kernelscope::kernel
