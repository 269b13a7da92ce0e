#include "core/cpu/kernels.h"
#include "core/cpu/loops.h"

namespace kernelscope::cpu {
namespace {

template <typename T>
void blendPixel(const std::array<const T*, 2>& rows, float down, const kernel::Blend& column,
                std::span<T> output) {
    const int64_t left = column.low * std::ssize(output);
    const int64_t right = column.high * std::ssize(output);
    const auto blend = [](T a, T b, float weight) { return static_cast<T>(a + (b - a) * weight); };
    for (size_t channel = 0; channel < output.size(); ++channel) {
        const T top = blend(rows[0][left + channel], rows[0][right + channel], column.weight);
        const T bottom = blend(rows[1][left + channel], rows[1][right + channel], column.weight);
        output[channel] = blend(top, bottom, down);
    }
}

} // namespace

void run(const kernel::Resize& resize, Operands& operands) {
    const Shape& shape = operands.inputs[0].shape();
    const int64_t channels = shape[3];
    const kernel::ResizeAxis rowAxis(resize, shape[1], resize.height);
    const kernel::ResizeAxis columnAxis(resize, shape[2], resize.width);
    std::vector<kernel::Blend> columns(resize.width);
    for (int64_t column = 0; column < resize.width; ++column) {
        columns[column] = columnAxis.source(column);
    }
    visitReal(operands.output.dtype(), [&]<typename T>() {
        const T* input = operands.inputs[0].values<T>().data();
        T* output = operands.output.writable<T>().data();
        parallelFor(
            shape[0] * resize.height, resize.width * channels, [&](int64_t begin, int64_t end) {
                for (int64_t line = begin; line < end; ++line) {
                    const kernel::Blend row = rowAxis.source(line % resize.height);
                    const T* image = input + line / resize.height * shape.count(1, 4);
                    const std::array rows{image + row.low * shape.count(2, 4),
                                          image + row.high * shape.count(2, 4)};
                    T* pixel = output + line * resize.width * channels;
                    for (const kernel::Blend& column : columns) {
                        if (resize.interpolation == kernel::Interpolation::Nearest) {
                            std::copy_n(rows[0] + column.low * channels, channels, pixel);
                        } else {
                            blendPixel(rows, row.weight, column, std::span(pixel, channels));
                        }
                        pixel += channels;
                    }
                }
            });
    });
}

void run(const kernel::Sample& sample, Operands& operands) {
    const Shape& shape = operands.inputs[0].shape();
    const int64_t channels = shape[3];
    const int64_t pointsPerImage = operands.output.shape().count(1, 3);
    const float* input = operands.inputs[0].values<float>().data();
    const float* points = operands.inputs[1].values<float>().data();
    const std::span<const int32_t> numbers = operands.inputs[2].values<int32_t>();
    for (const int32_t number : numbers) {
        if (number < 0 || number >= shape[0]) {
            throw kernel::indexError(number, shape[0]);
        }
    }
    float* output = operands.output.writable<float>().data();
    parallelFor(operands.output.count() / channels, 4 * channels, [&](int64_t begin, int64_t end) {
        for (int64_t point = begin; point < end; ++point) {
            const float* image = input + numbers[point / pointsPerImage] * shape.count(1, 4);
            float* result = output + point * channels;
            std::fill_n(result, channels, 0.0F);
            for (const auto [pixel, weight] : kernel::samplePixels(
                     sample.interpolation, shape, points[2 * point], points[2 * point + 1])) {
                for (int64_t channel = 0; weight != 0 && channel < channels; ++channel) {
                    result[channel] +=
                        weight * (pixel < 0 ? sample.fill : image[pixel * channels + channel]);
                }
            }
        }
    });
}

} // namespace kernelscope::cpu
