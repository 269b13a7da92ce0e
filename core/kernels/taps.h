#pragma once

#include "core/kernels/geometry.h"

namespace kernelscope::kernel {

/// The products that make one output element of a MatMul or a convolution.
struct Taps {
    /// Element indices, pairwise. An input of -1 is padding.
    Ints inputs;
    Ints weights;
    /// [channels, rows, columns] for a convolution, [depth] for a MatMul.
    Shape layout;
};

Taps tapsOf(const Kernel& kernel, const Shape& input, const Shape& weights, const Shape& output,
            int64_t index);

/// The input elements under a window for the output at `at`, channel by channel; -1 is padding.
Ints windowElements(const Window& window, const Shape& input, const Ints& at, int64_t firstChannel,
                    int64_t channels);

} // namespace kernelscope::kernel
