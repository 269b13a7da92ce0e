#include "core/tensor/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace kernelscope {
namespace {

/// Handles have no elements to read.
int64_t readableCount(const Tensor& tensor) {
    return isHandle(tensor.dtype()) ? 0 : tensor.count();
}

/// Running totals in independent lanes, which the compiler turns into vector registers.
template <typename Number>
struct Totals {
    static constexpr int lanes = 16;
    static constexpr Number infinity = std::numeric_limits<Number>::infinity();
    /// A power of two loses nothing, and keeps a sum of the largest doubles finite.
    static constexpr double scale = std::is_same_v<Number, double> ? 0x1p-32 : 1;

    Totals() {
        low.fill(infinity);
        high.fill(-infinity);
    }

    void add(int lane, Number value) {
        const bool finite = std::abs(value) < infinity;
        zeros[lane] += value == 0 ? 1 : 0;
        nans[lane] += std::isnan(value) ? 1 : 0;
        finites[lane] += finite ? 1 : 0;
        const Number forLow = finite ? value : infinity;
        const Number forHigh = finite ? value : -infinity;
        const Number forSum = finite ? value : 0;
        low[lane] = forLow < low[lane] ? forLow : low[lane];
        high[lane] = forHigh > high[lane] ? forHigh : high[lane];
        sum[lane] += forSum * scale;
    }

    std::array<int32_t, lanes> zeros{};
    std::array<int32_t, lanes> nans{};
    std::array<int32_t, lanes> finites{};
    std::array<Number, lanes> low;
    std::array<Number, lanes> high;
    std::array<double, lanes> sum{};
};

template <typename Read>
Statistics summarise(const Read& read, int64_t count) {
    Totals<decltype(read(0))> totals;
    int64_t next = 0;
    for (; next + totals.lanes <= count; next += totals.lanes) {
        for (int lane = 0; lane < totals.lanes; ++lane) {
            totals.add(lane, read(next + lane));
        }
    }
    for (; next < count; ++next) {
        totals.add(0, read(next));
    }

    const auto total = [](const auto& lanes) { return std::reduce(lanes.begin(), lanes.end()); };
    const int64_t finites = total(totals.finites);
    const int64_t nans = total(totals.nans);
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    Statistics result{count, total(totals.zeros), nans, count - finites - nans, none, none, none};
    if (finites > 0) {
        result.min = std::ranges::min(totals.low);
        result.max = std::ranges::max(totals.high);
        const double mean = total(totals.sum) / static_cast<double>(finites) / totals.scale;
        result.mean = std::clamp(mean, result.min, result.max);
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
