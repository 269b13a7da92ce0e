#pragma once

#include "core/ops/common/layout.h"

/// Sliding windows over tensors of shape [batch, spatial axes..., channels].
namespace kernelscope::ops {

/// One for each spatial axis.
using Windows = std::vector<kernel::WindowAxis>;

/// Padded so that it takes ⌈size / stride⌉ positions; an odd amount has its extra at the end.
kernel::WindowAxis withSamePadding(kernel::WindowAxis window, int64_t size);

/// What every window sees, as [batch, positions..., taps..., other axes...]. The windows slide
/// over the axes from 1 on, and padding reads as `padding`.
Value patches(KernelSink& sink, const Value& x, const Windows& windows, double padding);

/// Over one to three axes, with a filter [taps..., in / groups, out] and an optional bias.
Value convolve(KernelSink& sink, Values operands, const Windows& windows, kernel::Clamp clamp = {});

/// Over any number of axes.
Value pool(KernelSink& sink, ReduceOp op, const Value& x, const Windows& windows);

} // namespace kernelscope::ops
