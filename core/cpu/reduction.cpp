#include "core/cpu/kernels.h"
#include "core/cpu/loops.h"

namespace kernelscope::cpu {
namespace {

using enum kernel::ReduceOp;

/// Floats are summed in double, so that long sums do not drift.
template <typename T>
using Accumulator = std::conditional_t<std::is_same_v<T, float>, double, T>;

template <typename T>
T extreme(bool highest) {
    using Limits = std::numeric_limits<T>;
    if constexpr (Limits::has_infinity) {
        return highest ? Limits::infinity() : -Limits::infinity();
    } else {
        return highest ? Limits::max() : Limits::lowest();
    }
}

/// Calls `fold(identity, combine)` for the op.
template <typename T>
void withFold(kernel::ReduceOp op, const auto& fold) {
    if (op == Sum || op == Mean) {
        fold(T{0}, std::plus<T>());
    } else if (op == Prod) {
        fold(T{1}, std::multiplies<T>());
    } else if constexpr (std::is_arithmetic_v<T>) {
        if (op == Min || op == All) {
            fold(op == All ? T{1} : extreme<T>(true), [](T a, T b) { return smaller(a, b); });
        } else {
            fold(op == Any ? T{0} : extreme<T>(false), [](T a, T b) { return larger(a, b); });
        }
    }
}

template <typename T>
T mean(T sum, int64_t count) {
    if constexpr (std::is_integral_v<T>) {
        return count == 0 ? 0 : sum / static_cast<T>(count);
    } else {
        return sum / static_cast<double>(count);
    }
}

/// The taps of a window position that lie on the image, as first and last + 1.
std::pair<int64_t, int64_t> tapsInside(const kernel::WindowAxis& axis, int64_t position,
                                       int64_t size) {
    const int64_t start = axis.source(position, 0);
    const auto tapsBefore = [&](int64_t limit) {
        return std::clamp<int64_t>((limit - start + axis.dilation - 1) / axis.dilation, 0,
                                   axis.size);
    };
    return {tapsBefore(0), tapsBefore(size)};
}

template <typename T>
void poolPixel(const kernel::Pool& pool, const Tensor& images, const Ints& at,
               std::span<T> output) {
    const auto& [rows, columns] = pool.window;
    const Ints& sizes = images.shape().sizes();
    const auto [top, bottom] = tapsInside(rows, at[1], sizes[1]);
    const auto [left, right] = tapsInside(columns, at[2], sizes[2]);
    std::ranges::fill(output, pool.op == Max ? extreme<T>(false) : T{0});
    for (int64_t row = top; row < bottom; ++row) {
        for (int64_t column = left; column < right; ++column) {
            const int64_t pixel = (at[0] * sizes[1] + rows.source(at[1], row)) * sizes[2] +
                                  columns.source(at[2], column);
            const T* input = static_cast<const T*>(images.data()) + pixel * sizes[3];
            if (pool.op == Max) {
                std::transform(output.begin(), output.end(), input, output.begin(),
                               [](T a, T b) { return larger(a, b); });
            } else {
                std::transform(output.begin(), output.end(), input, output.begin(), std::plus<T>());
            }
        }
    }
    if (pool.op == Mean) {
        for (T& sum : output) {
            sum = mean(sum, (bottom - top) * (right - left));
        }
    }
}

} // namespace

void run(const kernel::Reduce& reduce, Operands& operands) {
    const kernel::AxisSplit split =
        kernel::splitAround(operands.inputs[0].shape(), reduce.firstAxis, reduce.axisCount);
    visitNumeric(operands.output.dtype(), [&]<typename T>() {
        using Total = Accumulator<T>;
        const T* input = operands.inputs[0].values<T>().data();
        T* output = operands.output.writable<T>().data();
        std::vector<Total> totals(split.inner);
        withFold<Total>(reduce.op, [&](Total identity, auto combine) {
            for (int64_t outer = 0; outer < split.outer; ++outer) {
                std::ranges::fill(totals, identity);
                for (int64_t step = 0; step < split.size; ++step, input += split.inner) {
                    std::transform(totals.begin(), totals.end(), input, totals.begin(), combine);
                }
                for (const Total& total : totals) {
                    *output++ = static_cast<T>(reduce.op == Mean ? mean(total, split.size) : total);
                }
            }
        });
    });
}

void run(const kernel::ArgReduce& reduce, Operands& operands) {
    const kernel::AxisSplit split = kernel::splitAround(operands.inputs[0].shape(), reduce.axis);
    int32_t* output = operands.output.writable<int32_t>().data();
    visitReal(operands.inputs[0].dtype(), [&]<typename T>() {
        const T* input = operands.inputs[0].values<T>().data();
        parallelFor(operands.output.count(), split.size, [&](int64_t begin, int64_t end) {
            for (int64_t index = begin; index < end; ++index) {
                const T* line =
                    input + index / split.inner * split.size * split.inner + index % split.inner;
                T best = extreme<T>(reduce.op == Min);
                output[index] = 0;
                for (int32_t step = 0; step < split.size; ++step) {
                    const T value = line[step * split.inner];
                    if (reduce.op == Min ? value < best : value > best) {
                        best = value;
                        output[index] = step;
                    }
                }
            }
        });
    });
}

void run(const kernel::Scan& scan, Operands& operands) {
    const kernel::AxisSplit split = kernel::splitAround(operands.inputs[0].shape(), scan.axis);
    visitNumeric(operands.output.dtype(), [&]<typename T>() {
        using Total = Accumulator<T>;
        const T* input = operands.inputs[0].values<T>().data();
        T* output = operands.output.writable<T>().data();
        for (int64_t line = 0; line < split.outer * split.inner; ++line) {
            const int64_t start =
                line / split.inner * split.size * split.inner + line % split.inner;
            Total total = scan.op == Sum ? 0 : 1;
            for (int64_t step = 0; step < split.size; ++step) {
                const int64_t at =
                    start + (scan.reverse ? split.size - 1 - step : step) * split.inner;
                const Total next = scan.op == Sum ? total + input[at] : total * input[at];
                output[at] = static_cast<T>(scan.exclusive ? total : next);
                total = next;
            }
        }
    });
}

void run(const kernel::Pool& pool, Operands& operands) {
    const Shape& shape = operands.output.shape();
    const int64_t width = shape[2];
    const int64_t channels = shape[3];
    visitReal(operands.output.dtype(), [&]<typename T>() {
        const std::span<T> output = operands.output.writable<T>();
        parallelFor(shape.count(0, 2), width * channels, [&](int64_t begin, int64_t end) {
            for (int64_t row = begin; row < end; ++row) {
                for (Ints at{row / shape[1], row % shape[1], 0}; at[2] < width; ++at[2]) {
                    poolPixel(pool, operands.inputs[0], at,
                              output.subspan((row * width + at[2]) * channels, channels));
                }
            }
        });
    });
}

} // namespace kernelscope::cpu
