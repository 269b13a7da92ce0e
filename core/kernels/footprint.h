#pragma once

#include "core/kernels/geometry.h"

namespace kernelscope::kernel {

/// The elements of one input that an output element reads.
struct Reads {
    int input = 0;
    /// "window", "weights", "bias".
    std::string role;
    /// In the order of the arithmetic; -1 is padding.
    Ints indices;
    /// [channels, rows, columns] for a window, otherwise [count].
    Shape layout;
};

/// One flag for each element of a tensor.
using Mask = std::vector<uint8_t>;

/// What the elements of one call's output read. Not for Routine.
class Footprints {
public:
    /// Gives an input's elements, for the kernels whose reads depend on indices or conditions.
    using InputReader = std::function<Tensor(int input)>;

    Footprints(Kernel kernel, std::vector<TensorSpec> inputs, const InputReader& read);

    std::vector<Reads> of(int64_t index) const;
    /// Marks what any marked element of the output reads of one input.
    void mark(const Mask& output, int input, Mask& marks) const;

private:
    class Finder;

    void markByPixel(const Mask& output, Mask& marks) const;
    void markByElement(const Mask& output, int input, Mask& marks) const;

    Kernel kernel_;
    std::vector<TensorSpec> inputs_;
    Shape output_;
    /// A Select's condition; a Sample's points and image numbers.
    std::vector<Tensor> controls_;
    /// For Gather, the slice of each pick. For Scatter, (slice, update) in order.
    Ints slices_;
    std::vector<std::pair<int64_t, int64_t>> updates_;
};

} // namespace kernelscope::kernel
