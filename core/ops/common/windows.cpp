#include "core/ops/common/windows.h"

namespace kernelscope::ops {
namespace {

/// Turns a volume and its filter into images whose channels hold the taps in depth, group by
/// group, and convolves those.
Value convolveVolume(KernelSink& sink, Values operands, const Windows& windows,
                     kernel::Clamp clamp) {
    const Shape volume = operands[0].shape();
    const Shape filter = operands[1].shape();
    require(filter[3] > 0 && volume[4] % filter[3] == 0,
            "a filter of shape {} does not fit the channels of shape {}", filter, volume);
    const Value slabs = patches(sink, operands[0], {windows[0]}, 0);
    const Shape outer = slabs.shape().slice(0, 2);
    const Shape parts{outer.count(), filter[0], volume.count(2, 4), volume[4] / filter[3],
                      filter[3]};
    const Shape images{outer.count(), volume[2], volume[3], filter[0] * volume[4]};
    operands[0] = rearrange(sink, slabs, parts, {0, 2, 3, 1, 4}, images);
    operands[1] = rearrange(sink, operands[1], filter, {1, 2, 0, 3, 4},
                            {filter[1], filter[2], filter[0] * filter[3], filter[4]});
    const Value result = sink.call(kernel::Conv{{windows[1], windows[2]}, clamp}, operands);
    return reshape(sink, result, outer + result.shape().slice(1, 4));
}

/// The Conv kernel takes floats only, so each window becomes a row of a matrix product.
Value convolveIntegers(KernelSink& sink, Values operands, const Windows& windows,
                       kernel::Clamp clamp) {
    const Shape filter = operands[1].shape();
    require(filter[-2] == operands[0].shape()[-1],
            "an integer filter of shape {} must have all the channels of shape {}", filter,
            operands[0].shape());
    const Value seen = patches(sink, operands[0], windows, 0);
    const Shape positions = seen.shape().slice(0, filter.rank() - 1);
    const int64_t taps = filter.without(-1).count();
    operands[0] = reshape(sink, seen, {positions.count(), taps});
    operands[1] = reshape(sink, operands[1], {taps, filter[-1]});
    return reshape(sink, sink.call(kernel::MatMul{.clamp = clamp}, operands),
                   positions + Shape{filter[-1]});
}

} // namespace

kernel::WindowAxis withSamePadding(kernel::WindowAxis window, int64_t size) {
    const int64_t positions = (size + window.stride - 1) / window.stride;
    const int64_t total =
        std::max<int64_t>((positions - 1) * window.stride + window.extent() - size, 0);
    window.before = total / 2;
    window.after = total - window.before;
    return window;
}

Value patches(KernelSink& sink, const Value& x, const Windows& windows, double padding) {
    const int count = static_cast<int>(windows.size());
    kernel::Pad margins{Ints(x.rank()), Ints(x.rank())};
    margins.fill = Tensor::scalar(x.dtype(), padding);
    Ints sizes = x.shape().sizes();
    for (int axis = 1; axis <= count; ++axis) {
        const kernel::WindowAxis& window = windows[axis - 1];
        sizes[axis] = window.positions(x.shape()[axis]);
        sizes.insert(sizes.begin() + count + axis, window.size);
        margins.before[axis] = window.before;
        margins.after[axis] = window.after;
    }
    if (Shape(sizes).count() == 0) {
        return zeros(sink, {x.dtype(), Shape(sizes)});
    }
    const Value padded = pad(sink, x, margins);
    Ints strides = padded.shape().strides();
    for (int axis = 1; axis <= count; ++axis) {
        strides.insert(strides.begin() + count + axis, strides[axis] * windows[axis - 1].dilation);
        strides[axis] *= windows[axis - 1].stride;
    }
    return strided(sink, padded, {Shape(sizes), strides, 0, "Windows"});
}

Value convolve(KernelSink& sink, Values operands, const Windows& windows, kernel::Clamp clamp) {
    const int rank = static_cast<int>(windows.size()) + 2;
    requireRank(operands[0], rank, "the input");
    requireRank(operands[1], rank, "the filter");
    if (isInteger(operands[0].dtype())) {
        return convolveIntegers(sink, std::move(operands), windows, clamp);
    }
    if (windows.size() == 3) {
        return convolveVolume(sink, std::move(operands), windows, clamp);
    }
    if (windows.size() == 2) {
        return sink.call(kernel::Conv{{windows[0], windows[1]}, clamp}, operands);
    }
    operands[0] = expandDims(sink, operands[0], 1);
    operands[1] = expandDims(sink, operands[1], 0);
    const Value row = sink.call(kernel::Conv{{{}, windows[0]}, clamp}, operands);
    return reshape(sink, row, row.shape().without(1));
}

Value pool(KernelSink& sink, ReduceOp op, const Value& x, const Windows& windows) {
    requireRank(x, static_cast<int>(windows.size()) + 2, "the input");
    // Maxima and means are separable, so each call pools the next two axes.
    Value result = x;
    Shape shape = x.shape();
    for (int axis = 1; axis <= std::ssize(windows); axis += 2) {
        const bool isPair = axis < std::ssize(windows);
        const kernel::Window window{windows[axis - 1],
                                    isPair ? windows[axis] : kernel::WindowAxis{}};
        const Shape images{shape.count(0, axis), shape[axis], isPair ? shape[axis + 1] : 1,
                           shape.count(axis + (isPair ? 2 : 1), shape.rank())};
        result = sink.call(kernel::Pool{op, window}, {reshape(sink, result, images)});
        shape[axis] = result.shape()[1];
        if (isPair) {
            shape[axis + 1] = result.shape()[2];
        }
    }
    return reshape(sink, result, shape);
}

} // namespace kernelscope::ops
