#pragma once

#include "core/run/backend.h"

#include <random>

namespace kernelscope::testing {

struct KernelCall {
    Kernel kernel;
    std::vector<Tensor> inputs;

    /// "Conv + Relu of [1, 5, 5, 3] [3, 3, 3, 4]".
    std::string describe() const;
    Tensor runOn(Backend& backend, const Flags& flags = {}) const;
};

/// Small valid calls of the kernels that have a shader, the same for the same seed.
class RandomCalls {
public:
    explicit RandomCalls(uint32_t seed) : engine_(seed) {}

    static std::vector<std::string> kernelNames();
    KernelCall call(const std::string& kernel);

    /// From low to high, both included.
    int64_t between(int64_t low, int64_t high);
    /// Floats in -2..2, integers in -8..8.
    Tensor tensor(const Shape& shape, DType dtype = DType::Float32);

private:
    using Maker = std::function<KernelCall(RandomCalls&)>;
    static const std::map<std::string, Maker>& makers();

    template <typename Enum>
    Enum upTo(Enum last) {
        return static_cast<Enum>(between(0, static_cast<int64_t>(last)));
    }
    bool coin() { return between(0, 1) == 1; }
    /// Whole texels half of the time, so that packed programs get their share.
    int64_t channels() { return coin() ? 4 * between(1, 3) : between(1, 7); }
    DType numeric() { return between(0, 3) == 0 ? DType::Int32 : DType::Float32; }
    Shape shape(int lowestRank);
    Shape images();
    Shape broadcastableTo(const Shape& full);
    Tensor indices(const Shape& shape, const Shape& addressed);
    kernel::Window window();
    kernel::Clamp clamp() { return coin() ? kernel::Clamp{} : kernel::Clamp{0, 6}; }
    KernelCall withOptionalBias(KernelCall call, int64_t size);

    KernelCall unary();
    KernelCall binary();
    KernelCall strided();
    KernelCall pad();
    KernelCall concat();
    KernelCall gather();
    KernelCall scatter();
    KernelCall matMul();
    KernelCall conv();
    KernelCall depthwiseConv();
    KernelCall convTranspose();
    KernelCall sample();

    std::mt19937 engine_;
};

/// Empty if the tensors agree: integers, NaN and infinities exactly, and floats within
/// `tolerance` times the larger of one and their own magnitude.
std::string difference(const Tensor& actual, const Tensor& expected, double tolerance);

} // namespace kernelscope::testing
