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

/// Counts of the finite elements from `low` to `high`, both included, in bins of equal width.
struct Histogram {
    double low = 0;
    double high = 0;
    Ints counts;
};

Histogram histogramOf(const Tensor& tensor, double low, double high, int bins);

/// The indices of the `k` largest elements, largest first. NaN is passed over, and of equal
/// elements the earlier comes first.
Ints largestElements(const Tensor& tensor, int k);

/// The indices of NaNs and infinities, in order. Of more than `limit`, those that stand apart are
/// kept: the first in each of `limit` equal stretches of the tensor.
Ints nonFiniteElements(const Tensor& tensor, int64_t limit);

/// Calls `visitor(read)`, where `read(index)` is Tensor::number without the cost of a dispatch,
/// and gives a float for a float tensor.
template <typename Visitor>
decltype(auto) visitNumbers(const Tensor& tensor, Visitor&& visitor) {
    switch (storageOf(tensor.dtype())) {
    case Storage::Float:
        return visitor([data = tensor.values<float>().data()](int64_t i) { return data[i]; });
    case Storage::Int32:
        return visitor([data = tensor.values<int32_t>().data()](int64_t i) {
            return static_cast<double>(data[i]);
        });
    default:
        return visitor([&tensor](int64_t i) { return tensor.number(i); });
    }
}

} // namespace kernelscope
