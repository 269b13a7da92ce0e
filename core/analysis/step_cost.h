#pragma once

#include "core/run/trace.h"

namespace kernelscope {

/// What a step took, or several steps together.
struct StepCost {
    /// Without compilation.
    double milliseconds = 0;
    double compileMilliseconds = 0;
    int64_t flops = 0;
    /// Of the tensors that its kernels wrote. An alias writes none.
    int64_t bytes = 0;
    int64_t steps = 0;

    StepCost& operator+=(const StepCost& other);
};

StepCost costOf(const Step& step);

} // namespace kernelscope
