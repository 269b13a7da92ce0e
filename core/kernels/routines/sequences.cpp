#include "core/kernels/routines/sequences.h"

#include "core/support/limits.h"

#include <cmath>

namespace kernelscope::routines {
namespace {

template <typename T>
int64_t rangeLength(T start, T limit, T step) {
    require(step != 0, "the step of a range cannot be 0");
    if (step > 0 ? start >= limit : start <= limit) {
        return 0;
    }
    double length = 0;
    if constexpr (std::is_integral_v<T>) {
        // Unsigned, because the distance between two integers may not fit their type.
        const auto distance = [](T a, T b) {
            return static_cast<uint64_t>(std::max(a, b)) - static_cast<uint64_t>(std::min(a, b));
        };
        const uint64_t steps = (distance(start, limit) - 1) / distance(step, 0) + 1;
        length = static_cast<double>(steps);
    } else {
        length = std::ceil((limit - start) / step);
    }
    require(length <= limits::tensorElements,
            "a range from {} to {} by {} is too large: the limit is 2³¹−1 elements", start, limit,
            step);
    return static_cast<int64_t>(length);
}

template <typename T>
void fillRange(std::span<T> values, T start, T step) {
    using Wrapping = std::conditional_t<std::is_integral_v<T>, uint64_t, T>;
    for (size_t index = 0; index < values.size(); ++index) {
        values[index] = static_cast<T>(static_cast<Wrapping>(start) +
                                       static_cast<Wrapping>(index) * static_cast<Wrapping>(step));
    }
}

/// The row splits and the values.
Tensors ranges(const Tensors& bounds) {
    Shape rows;
    for (const Tensor& bound : bounds) {
        require(bound.shape().rank() <= 1, "the bounds of ranges cannot have shape {}",
                bound.shape());
        rows = broadcast(rows, bound.shape());
    }
    const DType dtype = bounds[0].dtype();
    return visitReal(dtype, [&]<typename T>() -> Tensors {
        const auto at = [&](size_t bound, int64_t row) {
            return bounds[bound].values<T>()[bounds[bound].count() == 1 ? 0 : row];
        };
        Ints splits{0};
        for (int64_t row = 0; row < rows.count(); ++row) {
            splits.push_back(splits.back() + rangeLength(at(0, row), at(1, row), at(2, row)));
        }
        Tensor values = Tensor::uninitialized({dtype, {splits.back()}});
        for (int64_t row = 0; row < rows.count(); ++row) {
            fillRange(values.writable<T>().subspan(splits[row], splits[row + 1] - splits[row]),
                      at(0, row), at(2, row));
        }
        values.narrow();
        return {intVector(splits), values};
    });
}

} // namespace

Routine literal(std::string_view name, Tensor tensor) {
    return {name,
            [tensor = std::move(tensor)](const Tensors& /*none*/) { return Tensors{tensor}; }};
}

Routine range(const Tensor& start, const Tensor& limit, const Tensor& step) {
    require(start.count() == 1 && limit.count() == 1 && step.count() == 1,
            "the start, limit and step of a range must be scalars");
    const int64_t length = visitReal(start.dtype(), [&]<typename T>() {
        return rangeLength(start.values<T>()[0], limit.values<T>()[0], step.values<T>()[0]);
    });
    return giving("Range", {start.dtype(), {length}}, [=](const Tensors& /*none*/) {
        return ranges({start, limit, step})[1];
    });
}

Routine raggedRange(DType splitType) {
    return {"Range", [splitType](const Tensors& bounds) {
                const Tensors results = ranges(bounds);
                return Tensors{results[0].converted(splitType), results[1]};
            }};
}

Routine linSpace(DType dtype, double start, double stop, int64_t count) {
    return giving("Range", {dtype, {count}}, [=](const Tensors& /*none*/) {
        Tensor result = Tensor::uninitialized({DType::Float64, {count}});
        const auto values = result.writable<double>();
        fillRange(values, start, (stop - start) / static_cast<double>(count - 1));
        values.back() = stop;
        values.front() = start;
        return result;
    });
}

} // namespace kernelscope::routines
