// Footprints of many output elements at once. Deep in a network that is most of a tensor, so the
// usual kernels avoid asking element by element.

#include "core/kernels/footprint.h"

namespace kernelscope::kernel {
namespace {

template <typename... Kernels>
bool isOneOf(const Kernel& kernel) {
    return (std::holds_alternative<Kernels>(kernel) || ...);
}

void merge(std::span<const uint8_t> from, uint8_t* into) {
    std::transform(from.begin(), from.end(), into, into, std::bit_or<uint8_t>());
}

} // namespace

void Footprints::mark(const Mask& output, int input, Mask& marks) const {
    const Shape& shape = inputs_[input].shape;
    if (isOneOf<Identity, Reshape, Cast, Unary, Binary, AddN>(kernel_) &&
        marks.size() == output.size()) {
        merge(output, marks.data());
        return;
    }
    if (isOneOf<Scatter>(kernel_) && input == 1) {
        std::ranges::fill(marks, 1);
        return;
    }
    const bool keepsChannels =
        isOneOf<DepthwiseConv, Pool, Resize, FlipLeftRight>(kernel_) && shape[-1] == output_[-1];
    const bool readsAllChannels = isOneOf<MatMul, ConvTranspose>(kernel_) ||
                                  (isOneOf<Conv>(kernel_) && inputs_[1].shape[2] == shape[-1]);
    if (input == 0 && (keepsChannels || readsAllChannels)) {
        markByPixel(output, marks);
    } else {
        markByElement(output, input, marks);
    }
}

/// For kernels whose channels all read the same pixels, so that the first speaks for the rest.
void Footprints::markByPixel(const Mask& output, Mask& marks) const {
    const int64_t channels = output_[-1];
    const bool keepsChannels = !isOneOf<MatMul, Conv, ConvTranspose>(kernel_);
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
