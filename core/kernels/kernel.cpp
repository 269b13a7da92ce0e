#include "core/kernels/kernel.h"

#include "core/support/overloaded.h"

#include <array>

namespace kernelscope {
namespace kernel {

int64_t WindowAxis::positions(int64_t inputSize) const {
    constexpr int64_t largest = std::numeric_limits<int32_t>::max() / 2;
    require(size > 0 && stride > 0 && dilation > 0,
            "a window's size, stride and dilation must be positive, not {}, {} and {}", size,
            stride, dilation);
    require(before >= 0 && after >= 0, "padding cannot be negative");
    require(std::max({size, stride, dilation, before, after}) <= largest && extent() <= largest,
            "the window is too large");
    const int64_t slack = inputSize + before + after - extent();
    require(slack >= -stride, "a window of size {} does not fit an input of size {}", extent(),
            inputSize + before + after);
    return (slack + stride) / stride;
}

std::string_view toString(UnaryOp op) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"Abs",   "Neg",     "Sign",      "Square",   "Reciprocal", "Ceil",  "Floor",     "Round",
         "Relu",  "Relu6",   "LeakyRelu", "Sqrt",     "Rsqrt",      "Exp",   "Expm1",     "Log",
         "Log1p", "Sigmoid", "Softplus",  "Elu",      "Selu",       "Erf",   "Sin",       "Cos",
         "Tan",   "Asin",    "Acos",      "Atan",     "Sinh",       "Cosh",  "Tanh",      "Asinh",
         "Acosh", "Atanh",   "Invert",    "IsFinite", "IsInf",      "IsNan", "LogicalNot"});
    static_assert(names.size() == static_cast<size_t>(UnaryOp::LogicalNot) + 1);
    return names[static_cast<size_t>(op)];
}

std::string_view toString(BinaryOp op) {
    static constexpr auto names = std::to_array<std::string_view>({"Add",
                                                                   "Sub",
                                                                   "Mul",
                                                                   "Div",
                                                                   "DivNoNan",
                                                                   "FloorDiv",
                                                                   "Mod",
                                                                   "FloorMod",
                                                                   "Pow",
                                                                   "Atan2",
                                                                   "Maximum",
                                                                   "Minimum",
                                                                   "SquaredDifference",
                                                                   "Prelu",
                                                                   "BitwiseAnd",
                                                                   "BitwiseOr",
                                                                   "BitwiseXor",
                                                                   "Equal",
                                                                   "NotEqual",
                                                                   "Less",
                                                                   "LessEqual",
                                                                   "Greater",
                                                                   "GreaterEqual",
                                                                   "LogicalAnd",
                                                                   "LogicalOr"});
    static_assert(names.size() == static_cast<size_t>(BinaryOp::LogicalOr) + 1);
    return names[static_cast<size_t>(op)];
}

std::string_view toString(ReduceOp op) {
    static constexpr auto names =
        std::to_array<std::string_view>({"Sum", "Mean", "Prod", "Min", "Max", "All", "Any"});
    return names[static_cast<size_t>(op)];
}

std::string toString(const Clamp& clamp) {
    if (clamp == Clamp{}) {
        return "";
    }
    if (clamp == Clamp{0}) {
        return "Relu";
    }
    return clamp == Clamp{0, 6} ? "Relu6" : fmt::format("Clamp {}…{}", clamp.low, clamp.high);
}

} // namespace kernel

using namespace kernel;

std::string_view kernelName(const Kernel& kernel) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"Identity",      "Reshape",       "Cast",      "Unary",  "Binary", "Select",
         "AddN",          "FlipLeftRight", "Strided",   "Pad",    "Concat", "Gather",
         "Scatter",       "Reduce",        "ArgReduce", "Scan",   "MatMul", "Conv",
         "DepthwiseConv", "ConvTranspose", "Pool",      "Resize", "Sample", "Routine"});
    static_assert(names.size() == std::variant_size_v<Kernel>);
    return names[kernel.index()];
}

Clamp clampOf(const Kernel& kernel) {
    return std::visit(
        [](const auto& parameters) {
            if constexpr (requires { parameters.clamp; }) {
                return parameters.clamp;
            } else {
                return Clamp{};
            }
        },
        kernel);
}

std::string kernelTitle(const Kernel& kernel) {
    const std::string title = std::visit(
        Overloaded{
            [](const Unary& unary) { return std::string(toString(unary.op)); },
            [](const Binary& binary) { return std::string(toString(binary.op)); },
            [](const Reduce& reduce) { return std::string(toString(reduce.op)); },
            [](const ArgReduce& reduce) { return fmt::format("Arg{}", toString(reduce.op)); },
            [](const Scan& scan) { return fmt::format("Running {}", toString(scan.op)); },
            [](const Pool& pool) { return fmt::format("{}Pool", toString(pool.op)); },
            [](const Strided& strided) { return std::string(strided.purpose); },
            [](const Routine& routine) { return std::string(routine.name); },
            [&](const auto&) { return std::string(kernelName(kernel)); },
        },
        kernel);
    const std::string activation = toString(clampOf(kernel));
    return activation.empty() ? title : fmt::format("{} + {}", title, activation);
}

int64_t flopCount(const Kernel& kernel, const std::vector<TensorSpec>& inputs,
                  const TensorSpec& output) {
    const int64_t count = output.shape.count();
    const auto taps = [](const Window& window) { return window.rows.size * window.columns.size; };
    const auto bilinear = [&](Interpolation how) { return how == Interpolation::Bilinear; };
    return std::visit(
        Overloaded{
            [&](const Unary&) { return count; },
            [&](const Binary&) { return count; },
            [&](const Scan&) { return count; },
            [&](const AddN&) { return count * (std::ssize(inputs) - 1); },
            [&](const Reduce&) { return inputs[0].shape.count(); },
            [&](const ArgReduce&) { return inputs[0].shape.count(); },
            [&](const MatMul& product) {
                return 2 * count * inputs[0].shape[product.transposeA ? -2 : -1];
            },
            [&](const Conv&) { return 2 * count * inputs[1].shape.count(0, 3); },
            [&](const DepthwiseConv& conv) { return 2 * count * taps(conv.window); },
            [&](const ConvTranspose&) {
                return 2 * inputs[0].shape.count() * inputs[1].shape.count(0, 3);
            },
            [&](const Pool& pool) { return count * taps(pool.window); },
            [&](const Resize& resize) { return bilinear(resize.interpolation) ? 9 * count : 0; },
            [&](const Sample& sample) { return bilinear(sample.interpolation) ? 9 * count : 0; },
            [](const auto&) { return int64_t{0}; },
        },
        kernel);
}

} // namespace kernelscope
