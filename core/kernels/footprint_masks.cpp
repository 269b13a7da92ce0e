// Footprints of many output elements at once. Deep in a network that is most of a tensor, so the
// usual kernels avoid asking element by element.

#include "core/kernels/footprint.h"
#include "core/kernels/taps.h"

namespace kernelscope::kernel {
namespace {

template <typename... Kernels>
bool isOneOf(const Kernel& kernel) {
    return (std::holds_alternative<Kernels>(kernel) || ...);
}

void merge(std::span<const uint8_t> from, uint8_t* into) {
    std::transform(from.begin(), from.end(), into, into, std::bit_or<uint8_t>());
}

void markThrough(const IndexSpace& space, int64_t offset, const Mask& output, Mask& marks) {
    const int64_t length = space.sizes.back();
    const int64_t step = space.strides[0].back();
    for (int64_t row = 0; row < std::ssize(output); row += length) {
        const int64_t first = offset + offsetAt(space, 0, row);
        for (int64_t column = 0; column < length; ++column) {
            marks[first + column * step] |= output[row + column];
        }
    }
}

/// For a convolution in which every channel reads every channel.
void markWindows(const Window& window, const Shape& input, const Shape& outputShape,
                 const Mask& output, Mask& marks) {
    const int64_t channels = outputShape[3];
    Mask pixels(input.count(0, 3));
    for (auto first = output.begin(); first != output.end(); first += channels) {
        if (std::find(first, first + channels, 1) != first + channels) {
            const Ints at = outputShape.coordinatesOf(first - output.begin());
            for (const int64_t pixel : windowElements(window, input.with(3, 1), at, 0, 1)) {
                if (pixel >= 0) {
                    pixels[pixel] = 1;
                }
            }
        }
    }
    for (int64_t pixel = 0; pixel < std::ssize(pixels); ++pixel) {
        std::fill_n(marks.begin() + pixel * input[3], pixels[pixel] * input[3], 1);
    }
}

} // namespace

void Footprints::mark(const Mask& output, int input, Mask& marks) const {
    const Shape& shape = inputs_[input].shape;
    const auto* strided = std::get_if<Strided>(&kernel_);
    const auto* conv = std::get_if<Conv>(&kernel_);
    const bool keepsChannels =
        isOneOf<DepthwiseConv, Pool, Resize, FlipLeftRight>(kernel_) && shape[-1] == output_[-1];
    if (isOneOf<Identity, Reshape, Cast, Unary, AddN>(kernel_)) {
        merge(output, marks.data());
    } else if (isOneOf<Binary>(kernel_)) {
        markThrough(broadcastSpace(output_, {shape}), 0, output, marks);
    } else if (strided != nullptr) {
        markThrough(indexSpace(output_, {strided->strides}), strided->offset, output, marks);
    } else if (isOneOf<Scatter>(kernel_) && input == 1) {
        std::ranges::fill(marks, 1);
    } else if (input == 0 && conv != nullptr && inputs_[1].shape[2] == shape[-1]) {
        markWindows(conv->window, shape, output_, output, marks);
    } else if (input == 0 && (keepsChannels || isOneOf<MatMul, ConvTranspose>(kernel_))) {
        markByPixel(output, marks);
    } else {
        markByElement(output, input, marks);
    }
}

/// For kernels whose channels all read the same pixels, so that the first speaks for the rest.
void Footprints::markByPixel(const Mask& output, Mask& marks) const {
    const int64_t channels = output_[-1];
    const bool keepsChannels = !isOneOf<MatMul, ConvTranspose>(kernel_);
    for (int64_t first = 0; first < std::ssize(output); first += channels) {
        const std::span<const uint8_t> pixel = std::span(output).subspan(first, channels);
        if (std::ranges::find(pixel, 1) == pixel.end()) {
            continue;
        }
        const std::vector<Reads> reads = of(first);
        for (const int64_t index : reads.front().indices) {
            if (index >= 0 && keepsChannels) {
                merge(pixel, &marks[index]);
            } else if (index >= 0) {
                marks[index] = 1;
            }
        }
    }
}

void Footprints::markByElement(const Mask& output, int input, Mask& marks) const {
    // A scan reads all that the elements before it read, so the farthest is asked first.
    const auto* scan = std::get_if<Scan>(&kernel_);
    Mask scanned(scan != nullptr ? output.size() : 0);
    for (int64_t turn = 0; turn < std::ssize(output); ++turn) {
        const int64_t element =
            scan != nullptr && !scan->reverse ? std::ssize(output) - 1 - turn : turn;
        if (output[element] == 0 || (scan != nullptr && scanned[element] != 0)) {
            continue;
        }
        for (const Reads& reads : of(element)) {
            for (const int64_t index : reads.indices) {
                if (reads.input == input && index >= 0) {
                    (scan != nullptr ? scanned : marks)[index] = 1;
                }
            }
        }
    }
    merge(scanned, marks.data());
}

} // namespace kernelscope::kernel
