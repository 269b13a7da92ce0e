#include "core/compare/difference.h"

#include <array>
#include <bit>
#include <cmath>
#include <functional>

namespace kernelscope {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

bool same(double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
}

/// Magnitudes order as their bits do, with NaN and infinity on top, and integers vectorise.
int32_t magnitudeBits(float value) {
    return std::bit_cast<int32_t>(value) & INT32_MAX;
}

/// The usual case, at the speed of memory. Empty if any element is not finite.
std::optional<Difference> finiteDifference(std::span<const float> a, std::span<const float> b) {
    int32_t gapBits = 0;
    int32_t scaleBits = 0;
    for (size_t index = 0; index < a.size(); ++index) {
        gapBits = std::max(gapBits, magnitudeBits(a[index] - b[index]));
        scaleBits = std::max(scaleBits, std::max(magnitudeBits(a[index]), magnitudeBits(b[index])));
    }
    if (gapBits >= magnitudeBits(INFINITY)) {
        return std::nullopt;
    }
    Difference difference;
    if (gapBits > 0) {
        difference.error =
            static_cast<double>(std::bit_cast<float>(gapBits)) / std::bit_cast<float>(scaleBits);
        while (magnitudeBits(a[difference.worst] - b[difference.worst]) != gapBits) {
            ++difference.worst;
        }
    }
    return difference;
}

/// `gap` gives the distance between the two sides at an index.
Difference anyDifference(const Tensor& a, const Tensor& b,
                         const std::function<double(int64_t)>& gap) {
    Difference difference;
    double scale = 0;
    for (int64_t index = 0; index < a.count(); ++index) {
        const double x = a.number(index);
        const double y = b.number(index);
        if (std::isfinite(x) && std::isfinite(y)) {
            scale = std::max({scale, std::abs(x), std::abs(y)});
            if (const double distance = gap(index); distance > difference.error) {
                difference.error = distance;
                difference.worst = index;
            }
        } else if (!same(x, y)) {
            const bool nan = std::isnan(x) || std::isnan(y);
            return {nan ? Difference::Kind::Nan : Difference::Kind::Overflow, infinity, index};
        }
    }
    difference.error /= scale > 0 ? scale : 1;
    return difference;
}

/// The floats in order, numbered so that neighbours differ by one.
int64_t floatRank(double value) {
    const auto single = static_cast<float>(value);
    return std::signbit(single) ? -magnitudeBits(single) : magnitudeBits(single);
}

double measure(double a, double b, Metric metric, bool integers) {
    if (same(a, b)) {
        return 0;
    }
    if (metric == Metric::Signed) {
        return b - a;
    }
    const double gap = std::abs(b - a);
    if (metric == Metric::Absolute || !std::isfinite(gap)) {
        return gap;
    }
    if (metric == Metric::Relative) {
        return gap / std::max(std::abs(a), std::abs(b));
    }
    return integers ? gap : static_cast<double>(std::abs(floatRank(a) - floatRank(b)));
}

/// Calls `visit(index, a, b)` for each pair of elements.
void forEachPair(const Tensor& a, const Tensor& b, const auto& visit) {
    require(a.shape() == b.shape(), "the shapes differ: {} and {}", a.shape(), b.shape());
    if (storageOf(a.dtype()) == Storage::Float && storageOf(b.dtype()) == Storage::Float) {
        const float* x = a.values<float>().data();
        const float* y = b.values<float>().data();
        for (int64_t index = 0; index < a.count(); ++index) {
            visit(index, x[index], y[index]);
        }
        return;
    }
    for (int64_t index = 0; index < a.count(); ++index) {
        visit(index, a.number(index), b.number(index));
    }
}

} // namespace

Difference differenceOf(const Tensor& a, const Tensor& b) {
    if (a.shape() != b.shape() || (a.dtype() == DType::String) != (b.dtype() == DType::String)) {
        return {Difference::Kind::Shape, infinity};
    }
    if (a.dtype() == DType::String) {
        const auto texts = a.values<std::string>();
        const auto first = std::ranges::mismatch(texts, b.values<std::string>()).in1;
        return first == texts.end() ? Difference{}
                                    : Difference{.error = 1, .worst = first - texts.begin()};
    }
    if (storageOf(a.dtype()) == Storage::Float && storageOf(b.dtype()) == Storage::Float) {
        if (const auto difference = finiteDifference(a.values<float>(), b.values<float>())) {
            return *difference;
        }
    }
    if (isComplex(a.dtype()) || isComplex(b.dtype())) {
        const Tensor x = a.converted(DType::Complex128);
        const Tensor y = b.converted(DType::Complex128);
        return anyDifference(x, y, [&](int64_t at) {
            return std::abs(x.values<Complex>()[at] - y.values<Complex>()[at]);
        });
    }
    return anyDifference(a, b, [&](int64_t at) { return std::abs(a.number(at) - b.number(at)); });
}

std::string_view kindName(Difference::Kind kind) {
    constexpr std::array names{"values", "overflow", "NaN", "shape"};
    return names[static_cast<size_t>(kind)];
}

Tensor differenceTensor(const Tensor& a, const Tensor& b, Metric metric) {
    Tensor result = Tensor::uninitialized({DType::Float32, a.shape()});
    float* values = result.writable<float>().data();
    const bool integers = a.dtype() <= DType::UInt64;
    forEachPair(a, b, [&](int64_t index, double x, double y) {
        values[index] = static_cast<float>(measure(x, y, metric, integers));
    });
    return result;
}

Similarity similarityOf(const Tensor& a, const Tensor& b) {
    Similarity similarity;
    const bool integers = a.dtype() <= DType::UInt64;
    double dot = 0;
    double squaresOfA = 0;
    double squaresOfB = 0;
    double squaredGaps = 0;
    double peak = 0;
    int64_t count = 0;
    forEachPair(a, b, [&](int64_t /*index*/, double x, double y) {
        if (!std::isfinite(x) || !std::isfinite(y)) {
            return;
        }
        similarity.largestAbsolute = std::max(similarity.largestAbsolute, std::abs(y - x));
        similarity.largestRelative =
            std::max(similarity.largestRelative, measure(x, y, Metric::Relative, integers));
        similarity.largestUlps =
            std::max(similarity.largestUlps, measure(x, y, Metric::Ulps, integers));
        dot += x * y;
        squaresOfA += x * x;
        squaresOfB += y * y;
        squaredGaps += (y - x) * (y - x);
        peak = std::max(peak, std::abs(x));
        ++count;
    });
    const double lengths = std::sqrt(squaresOfA) * std::sqrt(squaresOfB);
    similarity.cosine = squaredGaps == 0 ? 1 : lengths == 0 ? 0 : dot / lengths;
    similarity.psnr =
        squaredGaps == 0 ? infinity : 10 * std::log10(peak * peak * count / squaredGaps);
    return similarity;
}

} // namespace kernelscope
