#include "core/picture/colouring.h"

#include "core/tensor/statistics.h"

#include <algorithm>
#include <cmath>

namespace kernelscope {
namespace {

/// This many of every thousand values may lie beyond each end of an automatic range.
constexpr int64_t outliersPerThousand = 5;

/// The finite ones among some of `count` elements, of which `indexOf` gives the n-th.
template <typename IndexOf>
std::vector<double> sample(const Tensor& tensor, int64_t count, int64_t samples, IndexOf indexOf) {
    std::vector<double> values;
    values.reserve(std::min(count, samples));
    visitNumbers(tensor, [&](const auto& read) {
        for (int64_t i = 0; i < std::min(count, samples); ++i) {
            // Steps of the golden ratio fall evenly, and in step with no axis.
            const uint64_t turn = static_cast<uint32_t>(i * 0x9E3779B9);
            const double value =
                read(indexOf(count <= samples ? i : static_cast<int64_t>(turn * count >> 32)));
            if (std::isfinite(value)) {
                values.push_back(value);
            }
        }
    });
    return values;
}

ValueRange withoutOutliers(std::vector<double>& values, ValueRange whole) {
    const int64_t outliers = std::ssize(values) * outliersPerThousand / 1000;
    std::partial_sort(values.begin(), values.begin() + outliers + 1, values.end());
    const double low = values[outliers];
    std::partial_sort(values.begin(), values.begin() + outliers + 1, values.end(),
                      std::greater<>());
    const double high = values[outliers];
    // In a mask or a heat map the few large values are the picture.
    const bool sparse = high - low < (whole.high - whole.low) / 20;
    return sparse ? whole : ValueRange{low, high};
}

ValueRange rangeOfPhoto(ValueRange whole) {
    for (const ValueRange usual : {ValueRange{0, 1}, ValueRange{-1, 1}, ValueRange{0, 255}}) {
        const bool inside = whole.low >= usual.low && whole.high <= usual.high;
        if (inside && whole.high - whole.low >= (usual.high - usual.low) / 4) {
            return usual;
        }
    }
    return whole;
}

/// A constant is told from zero by its colour, and from other constants by its sign.
ValueRange widened(ValueRange range) {
    if (range.low < range.high) {
        return range;
    }
    return range.low == 0 ? ValueRange{0, 1}
                          : ValueRange{std::min(range.low, 0.0), std::max(range.high, 0.0)};
}

ValueRange rangeOfSample(std::vector<double> values, const Arrangement& arrangement,
                         ColourMap map) {
    ValueRange range;
    if (!values.empty()) {
        const auto [low, high] = std::ranges::minmax(values);
        range = arrangement.view().mode == View::Mode::Rgb ? rangeOfPhoto({low, high})
                                                           : withoutOutliers(values, {low, high});
    }
    return isCentred(arrangement.view(), map) ? aboutZero(widened(range)) : widened(range);
}

} // namespace

double ValueRange::fractionOf(double value) const {
    // In halves, since the whole width can overflow.
    const double fraction = (value / 2 - low / 2) / (high / 2 - low / 2);
    return fraction > 0 ? std::min(fraction, 1.0) : 0;
}

bool isCentred(const View& view, ColourMap map) {
    return map == ColourMap::Diverging && view.mode != View::Mode::Rgb;
}

ValueRange aboutZero(ValueRange range) {
    const double reach = std::max(std::abs(range.low), std::abs(range.high));
    return {-reach, reach};
}

ValueRange automaticRange(const Tensor& tensor, const Arrangement& arrangement, ColourMap map,
                          int64_t samples) {
    if (arrangement.view().mode == View::Mode::Channel && arrangement.tileCount() > 0) {
        return automaticRangeOfTile(tensor, arrangement, map, 0, samples);
    }
    const auto itself = [](int64_t index) { return index; };
    if (arrangement.view().mode != View::Mode::Bars) {
        return rangeOfSample(sample(tensor, tensor.count(), samples, itself), arrangement, map);
    }
    const Statistics statistics = statisticsOf(tensor);
    return widened({std::fmin(statistics.min, 0), std::fmax(statistics.max, 0)});
}

ValueRange automaticRangeOfTile(const Tensor& tensor, const Arrangement& arrangement, ColourMap map,
                                int64_t tile, int64_t samples) {
    const Arrangement::Direction& across = arrangement.across();
    const Arrangement::Direction& down = arrangement.down();
    const int64_t colours = arrangement.isColoured() ? 3 : 1;
    const auto indexOf = [&](int64_t n) {
        const int64_t cell = n / colours;
        return arrangement.indexOf({tile, cell / across.cells, cell % across.cells}) +
               n % colours * arrangement.colourStride();
    };
    const int64_t count = across.cells * down.cells * colours;
    return rangeOfSample(sample(tensor, count, samples, indexOf), arrangement, map);
}

} // namespace kernelscope
