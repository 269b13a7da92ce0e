#pragma once

#include "core/kernels/geometry.h"
#include "gpu/pass_runner.h"

/// How each kernel expands into shader passes.
namespace kernelscope::gpu {

Value expand(const kernel::Cast& cast, PassRunner& runner);
Value expand(const kernel::Unary& unary, PassRunner& runner);
Value expand(const kernel::Binary& binary, PassRunner& runner);
Value expand(const kernel::Select& select, PassRunner& runner);
Value expand(const kernel::AddN& sum, PassRunner& runner);

Value expand(const kernel::FlipLeftRight& flip, PassRunner& runner);
Value expand(const kernel::Strided& strided, PassRunner& runner);
Value expand(const kernel::Pad& pad, PassRunner& runner);
Value expand(const kernel::Concat& concat, PassRunner& runner);
Value expand(const kernel::Gather& gather, PassRunner& runner);
Value expand(const kernel::Scatter& scatter, PassRunner& runner);

Value expand(const kernel::Reduce& reduce, PassRunner& runner);
Value expand(const kernel::ArgReduce& reduce, PassRunner& runner);
Value expand(const kernel::Scan& scan, PassRunner& runner);

Value expand(const kernel::MatMul& product, PassRunner& runner);
Value expand(const kernel::Conv& conv, PassRunner& runner);
Value expand(const kernel::DepthwiseConv& conv, PassRunner& runner);
Value expand(const kernel::ConvTranspose& conv, PassRunner& runner);

Value expand(const kernel::Pool& pool, PassRunner& runner);
Value expand(const kernel::Resize& resize, PassRunner& runner);
Value expand(const kernel::Sample& sample, PassRunner& runner);

// Shared between the families.

Value stridedPass(PassRunner& runner, const kernel::Strided& strided, const Value& input,
                  std::string label);
Value padPass(PassRunner& runner, const kernel::Pad& pad, const Value& input, std::string label);

/// The number of axes to compile a program for. There are few choices, so there are few programs.
int programRank(size_t rank);
/// Gives a pass the define and the uniforms of strides.glsl.
void addStrides(Pass& pass, const kernel::IndexSpace& space);
/// Packs an elementwise pass if each input can be read a texel at a time, or repeats one element.
void packIfAligned(Pass& pass, const kernel::IndexSpace& space, const PassRunner& runner);
/// The uniforms of window.glsl.
std::vector<Uniform> windowUniforms(const kernel::Window& window, const Shape& input,
                                    const Shape& output);

/// Joins any number of values with passes that each read at most the texture limit: a longer list
/// is split at floor(n / 2), and the two halves are joined last.
Value joinInHalves(PassRunner& runner, std::span<const Value> values,
                   const std::function<Pass(Values)>& makePass);

inline Value viewAs(const Value& value, Shape shape) {
    return {{value.dtype(), std::move(shape)}, value.sharedBuffer()};
}

constexpr int64_t divideUp(int64_t count, int64_t size) {
    return (count + size - 1) / size;
}

inline std::string opDefine(std::string_view op) {
    return fmt::format("OP_{}", op);
}

} // namespace kernelscope::gpu
