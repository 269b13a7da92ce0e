#pragma once

#include "core/ops/common/layout.h"

namespace kernelscope::ops {

/// Over any axes, in any order.
Value reduce(KernelSink& sink, ReduceOp op, const Value& x, const Ints& axes,
             bool keepAxes = false);

Value softmax(KernelSink& sink, const Value& x, int64_t axis);
Value logSoftmax(KernelSink& sink, const Value& x, int64_t axis);

struct Moments {
    Value mean;
    Value variance;
};

/// The axes are kept, so that both broadcast against x.
Moments moments(KernelSink& sink, const Value& x, const Ints& axes);

/// (x - mean) / √(variance + epsilon) · scale + offset, all broadcast.
Value normalize(KernelSink& sink, const Value& x, const Moments& moments, const Value& scale,
                const Value& offset, double epsilon);

} // namespace kernelscope::ops
