#include "core/tensor/statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kernelscope {
namespace {

/// Handles have no elements to read.
int64_t readableCount(const Tensor& tensor) {
    return isHandle(tensor.dtype()) ? 0 : tensor.count();
}

template <typename Read>
Statistics summarise(const Read& read, int64_t count) {
    using Number = decltype(read(0));
    constexpr Number infinity = std::numeric_limits<Number>::infinity();
    // A power of two loses nothing, and keeps a sum of the largest doubles finite.
    constexpr double scale = std::is_same_v<Number, double> ? 0x1p-32 : 1;
    // A tensor has fewer than 2³¹ elements, and narrow counters share a vector with floats.
    int32_t zeros = 0;
    int32_t nans = 0;
    int32_t finites = 0;
    Number low = infinity;
    Number high = -infinity;
    double sum = 0;
#pragma omp simd reduction(+ : zeros, nans, finites, sum) reduction(min : low) reduction(max : high)
    for (int64_t i = 0; i < count; ++i) {
        const Number value = read(i);
        const bool finite = std::abs(value) < infinity;
        zeros += value == 0 ? 1 : 0;
        nans += std::isnan(value) ? 1 : 0;
        finites += finite ? 1 : 0;
        const Number forLow = finite ? value : infinity;
        const Number forHigh = finite ? value : -infinity;
        low = forLow < low ? forLow : low;
        high = forHigh > high ? forHigh : high;
        sum += static_cast<double>(finite ? value : Number{0}) * scale;
    }

    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    Statistics result{count, zeros, nans, count - finites - nans, none, none, none};
    if (finites > 0) {
        result.min = low;
        result.max = high;
        result.mean = std::clamp(sum / finites / scale, result.min, result.max);
    }
    return result;
}

} // namespace

Statistics statisticsOf(const Tensor& tensor) {
    return visitNumbers(tensor,
                        [&](const auto& read) { return summarise(read, readableCount(tensor)); });
}

Histogram histogramOf(const Tensor& tensor, double low, double high, int bins) {
    require(bins > 0, "a histogram needs at least one bin");
    Histogram histogram{low, high, Ints(bins)};
    // In halves, since the whole width can overflow.
    const double scale = bins / (high / 2 - low / 2);
    const double binsPerHalf = std::isfinite(scale) ? scale : 0;
    const int64_t count = readableCount(tensor);
    visitNumbers(tensor, [&](const auto& read) {
        for (int64_t i = 0; i < count; ++i) {
            const double value = read(i);
            if (value >= low && value <= high && std::isfinite(value)) {
                const double bin = binsPerHalf > 0 ? (value / 2 - low / 2) * binsPerHalf : 0;
                ++histogram.counts[std::min(static_cast<int>(bin), bins - 1)];
            }
        }
    });
    return histogram;
}

Ints largestElements(const Tensor& tensor, int k) {
    Ints best;
    const int64_t count = k > 0 ? readableCount(tensor) : 0;
    visitNumbers(tensor, [&](const auto& read) {
        const auto larger = [&](int64_t a, int64_t b) { return read(a) > read(b); };
        for (int64_t i = 0; i < count; ++i) {
            if (std::ssize(best) < k ? !std::isnan(read(i)) : larger(i, best.back())) {
                best.insert(std::ranges::upper_bound(best, i, larger), i);
                best.resize(std::min<size_t>(best.size(), k));
            }
        }
    });
    return best;
}

Ints nonFiniteElements(const Tensor& tensor, int64_t limit) {
    const int64_t count = limit > 0 ? readableCount(tensor) : 0;
    const auto firstOfEach = [&](int64_t stretch) {
        Ints found;
        visitNumbers(tensor, [&](const auto& read) {
            for (int64_t i = 0; i < count && std::ssize(found) <= limit; ++i) {
                if (!std::isfinite(read(i))) {
                    found.push_back(i);
                    i += stretch - 1 - i % stretch;
                }
            }
        });
        return found;
    };
    Ints all = firstOfEach(1);
    return std::ssize(all) <= limit ? all : firstOfEach((count + limit - 1) / limit);
}

} // namespace kernelscope
