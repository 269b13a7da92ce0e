// MatMul and the convolutions: on oneDNN for floats, and by plain loops for the other dtypes.

#include "core/cpu/loops.h"
#include "core/cpu/onednn.h"
#include "core/kernels/taps.h"

namespace kernelscope::cpu {
namespace {

bool suitsOneDnn(const Operands& operands) {
    return storageOf(operands.output.dtype()) == Storage::Float && operands.inputs[0].count() > 0;
}

void addBias(Operands& operands) {
    if (operands.inputs.size() < 3) {
        return;
    }
    visitNumeric(operands.output.dtype(), [&]<typename T>() {
        const std::span<const T> bias = operands.inputs[2].values<T>();
        const std::span<T> output = operands.output.writable<T>();
        for (auto row = output.begin(); row != output.end(); row += std::ssize(bias)) {
            std::transform(bias.begin(), bias.end(), row, row, std::plus<T>());
        }
    });
}

/// Not left to oneDNN, whose activations lose NaN.
void applyClamp(const kernel::Clamp& clamp, Tensor& output) {
    if (clamp == kernel::Clamp{}) {
        return;
    }
    visitReal(output.dtype(), [&]<typename T>() {
        if constexpr (std::is_floating_point_v<T>) {
            T* values = output.writable<T>().data();
            parallelFor(output.count(), 1, [=](int64_t begin, int64_t end) {
                std::transform(values + begin, values + end, values + begin,
                               [=](T x) { return std::clamp<T>(x, clamp.low, clamp.high); });
            });
        }
    });
}

void convolveByTaps(const Kernel& kernel, Operands& operands) {
    const Tensor& images = operands.inputs[0];
    const Tensor& filter = operands.inputs[1];
    std::vector<double> sums(operands.output.count());
    const Shape& shape = operands.output.shape();
    for (int64_t index = 0; index < operands.output.count(); ++index) {
        const kernel::Taps taps =
            kernel::tapsOf(kernel, images.shape(), filter.shape(), shape, index);
        for (size_t tap = 0; tap < taps.inputs.size(); ++tap) {
            if (taps.inputs[tap] >= 0) {
                sums[index] += images.number(taps.inputs[tap]) * filter.number(taps.weights[tap]);
            }
        }
    }
    operands.output = Tensor::fromDoubles(operands.output.spec(), sums);
    addBias(operands);
}

void convolve(const auto& conv, int64_t depth, Operands& operands) {
    if (suitsOneDnn(operands)) {
        onednn::convolve(conv.window, operands.inputs[0].shape()[3] / depth, operands);
    } else {
        convolveByTaps(conv, operands);
    }
    applyClamp(conv.clamp, operands.output);
}

template <typename T>
void multiplyByLoops(const kernel::MatMulLayout& layout, const T* a, const T* b, T* output) {
    parallelFor(layout.rows, layout.depth * layout.columns, [&](int64_t begin, int64_t end) {
        for (int64_t row = begin; row < end; ++row) {
            T* sums = output + row * layout.columns;
            std::fill_n(sums, layout.columns, T{0});
            for (int64_t step = 0; step < layout.depth; ++step) {
                const T factor = a[row * layout.a.row + step * layout.a.column];
                for (int64_t column = 0; column < layout.columns; ++column) {
                    sums[column] += factor * b[step * layout.b.row + column * layout.b.column];
                }
            }
        }
    });
}

} // namespace

void run(const kernel::MatMul& product, Operands& operands) {
    const kernel::MatMulLayout layout =
        kernel::matMulLayout(product, operands.inputs[0].shape(), operands.inputs[1].shape());
    const int64_t matrixSize = layout.rows * layout.columns;
    constexpr int64_t worthOneDnn = 1024;
    visitNumeric(operands.output.dtype(), [&]<typename T>() {
        for (int64_t batch = 0; batch < operands.output.count() / matrixSize; ++batch) {
            const T* a = operands.inputs[0].values<T>().data() + offsetAt(layout.batches, 0, batch);
            const T* b = operands.inputs[1].values<T>().data() + offsetAt(layout.batches, 1, batch);
            T* output = operands.output.writable<T>().data() + batch * matrixSize;
            if constexpr (std::is_same_v<T, float>) {
                if (matrixSize * layout.depth >= worthOneDnn) {
                    onednn::multiply(product, layout, a, b, output);
                    continue;
                }
            }
            multiplyByLoops(layout, a, b, output);
        }
    });
    addBias(operands);
    applyClamp(product.clamp, operands.output);
}

void run(const kernel::Conv& conv, Operands& operands) {
    convolve(conv, operands.inputs[1].shape()[2], operands);
}

void run(const kernel::DepthwiseConv& conv, Operands& operands) {
    convolve(conv, 1, operands);
}

void run(const kernel::ConvTranspose& conv, Operands& operands) {
    if (suitsOneDnn(operands)) {
        onednn::convolveTransposed(conv.window, operands);
    } else {
        convolveByTaps(conv, operands);
    }
}

} // namespace kernelscope::cpu
