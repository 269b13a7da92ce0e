#include "core/kernels/taps.h"

namespace kernelscope::kernel {
namespace {

/// Lists element(channel, row, column) over a layout.
Ints listOver(const Shape& layout, const auto& element) {
    Ints indices;
    indices.reserve(layout.count());
    for (int64_t channel = 0; channel < layout[0]; ++channel) {
        for (int64_t row = 0; row < layout[1]; ++row) {
            for (int64_t column = 0; column < layout[2]; ++column) {
                indices.push_back(element(channel, row, column));
            }
        }
    }
    return indices;
}

int64_t elementOrPadding(const Shape& images, int64_t image, int64_t row, int64_t column,
                         int64_t channel) {
    const Ints& sizes = images.sizes();
    const bool inside = row >= 0 && row < sizes[1] && column >= 0 && column < sizes[2];
    return inside ? ((image * sizes[1] + row) * sizes[2] + column) * sizes[3] + channel : -1;
}

Taps matMulTaps(const MatMulLayout& layout, int64_t index) {
    const int64_t batch = index / (layout.rows * layout.columns);
    const int64_t a =
        offsetAt(layout.batches, 0, batch) + index / layout.columns % layout.rows * layout.a.row;
    const int64_t b = offsetAt(layout.batches, 1, batch) + index % layout.columns * layout.b.column;
    Taps taps{Ints(layout.depth), Ints(layout.depth), {layout.depth}};
    for (int64_t step = 0; step < layout.depth; ++step) {
        taps.inputs[step] = a + step * layout.a.column;
        taps.weights[step] = b + step * layout.b.row;
    }
    return taps;
}

/// A depthwise filter is that of a grouped convolution with one input channel in each group.
Taps convTaps(const Window& window, const Shape& input, const Shape& filter, const Ints& at) {
    const int64_t depth = filter[2];
    const int64_t groups = depth == 0 ? 1 : input[3] / depth;
    const Shape layout{depth, filter[0], filter[1]};
    const auto weight = [&](int64_t channel, int64_t row, int64_t column) {
        return ((row * filter[1] + column) * depth + channel) * filter[3] + at[3];
    };
    return {windowElements(window, input, at, at[3] / (filter[3] / groups) * depth, depth),
            listOver(layout, weight), layout};
}

Taps transposedTaps(const Window& window, const Shape& input, const Shape& filter, const Ints& at) {
    // The position at which the forward window has this tap on this coordinate, if there is one.
    const auto position = [](const WindowAxis& axis, int64_t coordinate, int64_t tap) {
        const int64_t distance = coordinate - axis.source(0, tap);
        return distance % axis.stride == 0 ? distance / axis.stride : -1;
    };
    const auto element = [&](int64_t channel, int64_t row, int64_t column) {
        return elementOrPadding(input, at[0], position(window.rows, at[1], row),
                                position(window.columns, at[2], column), channel);
    };
    const auto weight = [&](int64_t channel, int64_t row, int64_t column) {
        return ((row * filter[1] + column) * filter[2] + at[3]) * filter[3] + channel;
    };
    const Shape layout{filter[3], filter[0], filter[1]};
    return {listOver(layout, element), listOver(layout, weight), layout};
}

} // namespace

Ints windowElements(const Window& window, const Shape& input, const Ints& at, int64_t firstChannel,
                    int64_t channels) {
    return listOver({channels, window.rows.size, window.columns.size},
                    [&](int64_t channel, int64_t row, int64_t column) {
                        return elementOrPadding(input, at[0], window.rows.source(at[1], row),
                                                window.columns.source(at[2], column),
                                                firstChannel + channel);
                    });
}

Taps tapsOf(const Kernel& kernel, const Shape& input, const Shape& weights, const Shape& output,
            int64_t index) {
    if (const auto* product = std::get_if<MatMul>(&kernel)) {
        return matMulTaps(matMulLayout(*product, input, weights), index);
    }
    const Ints at = output.coordinatesOf(index);
    if (const auto* conv = std::get_if<Conv>(&kernel)) {
        return convTaps(conv->window, input, weights, at);
    }
    if (const auto* conv = std::get_if<DepthwiseConv>(&kernel)) {
        return convTaps(conv->window, input, {weights[0], weights[1], 1, output[3]}, at);
    }
    return transposedTaps(std::get<ConvTranspose>(kernel).window, input, weights, at);
}

} // namespace kernelscope::kernel
