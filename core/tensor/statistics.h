#pragma once

#include "core/tensor/tensor.h"

namespace kernelscope {

/// A summary of a tensor's elements, each taken as Tensor::number gives it.
struct Statistics {
    int64_t count = 0;
    int64_t zeros = 0;
    int64_t nans = 0;
    int64_t infinities = 0;
    /// Of the finite elements; NaN if there are none.
    double min = 0;
    double max = 0;
    double mean = 0;
};

Statistics statisticsOf(const Tensor& tensor);

} // namespace kernelscope
