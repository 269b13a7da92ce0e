#include "core/kernels/routines/search.h"

#include "core/kernels/routines/row_index.h"

#include <cmath>
#include <numeric>

namespace kernelscope::routines {
namespace {

template <typename T>
bool isNan(T value) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::isnan(value);
    }
    return false;
}

template <typename T>
void selectLargest(std::span<const T> row, std::vector<int32_t>& order, std::span<int32_t> best) {
    const auto comesFirst = [row](int32_t a, int32_t b) {
        if (isNan(row[a]) || isNan(row[b])) {
            return isNan(row[a]) && (!isNan(row[b]) || a < b);
        }
        return row[a] == row[b] ? a < b : row[a] > row[b];
    };
    std::iota(order.begin(), order.end(), 0);
    const auto cut = order.begin() + std::ssize(best);
    std::nth_element(order.begin(), cut, order.end(), comesFirst);
    std::sort(order.begin(), cut, comesFirst);
    std::copy(order.begin(), cut, best.begin());
}

Tensor countBins(const Tensor& values, const Tensor& weights, const Shape& shape, bool binary) {
    require(weights.count() == 0 || weights.shape() == values.shape(),
            "weights of shape {} do not fit values of shape {}", weights.shape(), values.shape());
    const Ints bins = integersOf(values.reshaped({values.count()}), 1, "the values");
    const int64_t perRow = shape.rank() == 2 ? values.shape()[1] : values.count();
    Tensor totals = Tensor::zeros({weights.dtype(), shape});
    visitReal(weights.dtype(), [&]<typename T>() {
        const auto amounts = weights.values<T>();
        const auto sums = totals.writable<T>();
        for (int64_t index = 0; index < values.count(); ++index) {
            require(bins[index] >= 0, "the negative value {} has no bin", bins[index]);
            if (bins[index] < shape[-1]) {
                T& sum = sums[index / perRow * shape[-1] + bins[index]];
                sum = binary ? 1 : sum + (amounts.empty() ? 1 : amounts[index]);
            }
        }
    });
    totals.narrow();
    return totals;
}

} // namespace

Routine topK(const Shape& x, int64_t k) {
    const int64_t length = x[-1];
    require(k >= 0 && k <= length, "k is {}, which is out of range for shape {}", k, x);
    const TensorSpec spec{DType::Int32, x.with(-1, k)};
    return giving("Sort", spec, [=](const Tensors& inputs) {
        Tensor best = Tensor::uninitialized(spec);
        std::vector<int32_t> order(best.count() > 0 ? length : 0);
        visitReal(inputs[0].dtype(), [&]<typename T>() {
            for (int64_t row = 0; row * k < best.count(); ++row) {
                selectLargest(inputs[0].values<T>().subspan(row * length, length), order,
                              best.writable<int32_t>().subspan(row * k, k));
            }
        });
        return best;
    });
}

Routine searchSorted(const Shape& sorted, const TensorSpec& result, bool after) {
    const Shape& shape = result.shape;
    require(sorted.rank() == 2 && shape.rank() == 2 && sorted[0] == shape[0],
            "shapes {} and {} are not matrices with the same rows", sorted, shape);
    return giving("Search", result, [=](const Tensors& inputs) {
        Ints places;
        visitReal(inputs[0].dtype(), [&]<typename T>() {
            for (const T value : inputs[1].values<T>()) {
                const int64_t start = std::ssize(places) / shape[1] * sorted[1];
                const auto row = inputs[0].values<T>().subspan(start, sorted[1]);
                const auto place = after ? std::ranges::upper_bound(row, value)
                                         : std::ranges::lower_bound(row, value);
                places.push_back(place - row.begin());
            }
        });
        return intVector(places).reshaped(shape);
    });
}

Routine nonZero() {
    return {"NonZero", [](const Tensors& inputs) {
                const Tensor marks = inputs[0].converted(DType::Bool);
                const auto isSet = marks.values<int32_t>();
                const Ints& sizes = marks.shape().sizes();
                Tensor found = Tensor::uninitialized(
                    {DType::Int64, {std::ranges::count(isSet, 1), std::ssize(sizes)}});
                auto next = found.writable<int64_t>().rbegin();
                for (int64_t index = marks.count() - 1; index >= 0; --index) {
                    int64_t rest = index;
                    for (auto size = sizes.rbegin(); isSet[index] != 0 && size != sizes.rend();
                         ++size) {
                        *next++ = rest % *size;
                        rest /= *size;
                    }
                }
                return Tensors{found};
            }};
}

Routine unique(DType indexType) {
    return {"Unique", [indexType](const Tensors& inputs) {
                const RowIndex index(inputs[0]);
                Ints distinct;
                Ints groups;
                Ints counts;
                for (const int32_t first : index.firsts()) {
                    const bool isNew = first == std::ssize(groups);
                    groups.push_back(isNew ? std::ssize(distinct) : groups[first]);
                    if (isNew) {
                        distinct.push_back(first);
                        counts.push_back(0);
                    }
                    ++counts[groups.back()];
                }
                return Tensors{intVector(distinct, DType::Int32), intVector(groups, indexType),
                               intVector(counts, indexType)};
            }};
}

Routine difference(DType indexType) {
    return {"Difference", [indexType](const Tensors& inputs) {
                require(inputs[0].shape().rank() == 1 && inputs[1].shape().rank() == 1,
                        "it needs two vectors, not shapes {} and {}", inputs[0].shape(),
                        inputs[1].shape());
                const std::vector<int32_t> found = RowIndex(inputs[1]).find(inputs[0]);
                Ints kept;
                for (int64_t index = 0; index < std::ssize(found); ++index) {
                    if (found[index] < 0) {
                        kept.push_back(index);
                    }
                }
                return Tensors{intVector(kept, indexType)};
            }};
}

Routine bincount(const TensorSpec& result, bool binary) {
    return giving("Bincount", result, [=](const Tensors& inputs) {
        return countBins(inputs[0], inputs[1], result.shape, binary);
    });
}

} // namespace kernelscope::routines
