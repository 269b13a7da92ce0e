#pragma once

#include "core/tensor/tensor.h"

#include <functional>
#include <limits>
#include <variant>

/// The closed set of kernels that every op of every format is lowered to. Each has one output,
/// except Routine. Images are NHWC, and axes are never negative.
namespace kernelscope::kernel {

/// (x): the same buffer, with one more reference.
struct Identity {};

/// (x): the same buffer under another shape.
struct Reshape {
    Shape shape;
};

/// (x), as Tensor::converted.
struct Cast {
    DType to;
};

// clang-format off
enum class UnaryOp {
    Abs, Neg, Sign, Square, Reciprocal, Ceil, Floor, Round, Relu, Relu6, LeakyRelu,
    Sqrt, Rsqrt, Exp, Expm1, Log, Log1p, Sigmoid, Softplus, Elu, Selu, Erf,
    Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
    Invert, IsFinite, IsInf, IsNan, LogicalNot,
};

enum class BinaryOp {
    Add, Sub, Mul, Div, DivNoNan, FloorDiv, Mod, FloorMod, Pow, Atan2,
    Maximum, Minimum, SquaredDifference, Prelu, BitwiseAnd, BitwiseOr, BitwiseXor,
    Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual, LogicalAnd, LogicalOr,
};
// clang-format on

/// (x). Round goes to even. From IsFinite on, the result is bool.
struct Unary {
    UnaryOp op;
    float alpha = 0; ///< LeakyRelu's slope.
};

/// (a, b) of one dtype, broadcast. Integer Div and Mod truncate, and refuse a zero divisor.
/// Maximum and Minimum keep NaN. From Equal on, the result is bool.
struct Binary {
    BinaryOp op;
};

constexpr std::string_view zeroDivisorCause = "an integer is divided by zero";
constexpr std::string_view negativePowerCause = "an integer is raised to a negative power";

/// (condition, a, b), all broadcast.
struct Select {};

/// (x...) of one shape; the result has the widest dtype. One input is an alias.
struct AddN {};

/// (images): output column x reads column width - 1 - x.
struct FlipLeftRight {};

/// (x): the output at coordinates c is x's element number offset + c · strides. This is transpose,
/// slice, reverse, tile, broadcast, fill and overlapping windows.
struct Strided {
    Shape shape;
    Ints strides;
    int64_t offset = 0;
    std::string_view purpose = "Strided"; ///< A literal to show, such as "Transpose".
};

/// (x), with no negative amounts.
struct Pad {
    enum class Mode { Constant, Reflect, Symmetric };
    Ints before;
    Ints after;
    Mode mode = Mode::Constant;
    std::optional<Tensor> fill; ///< One element of x's dtype; zero or "" if absent.
};

/// (x...).
struct Concat {
    int axis;
};

/// (x, indices): picks along `axis`; the first `batchAxes` axes are shared by both inputs. With
/// `coordinates`, the last axis of the indices addresses that many axes of x, as in GatherNd.
/// An index out of range is refused.
struct Gather {
    int axis = 0;
    int batchAxes = 0;
    bool coordinates = false;
};

/// (base, indices [..., depth], updates): a copy of base in which the slices at the coordinates
/// are replaced (the last update wins) or added to. An index out of range is refused.
struct Scatter {
    bool add = false;
};

enum class ReduceOp { Sum, Mean, Prod, Min, Max, All, Any };

/// (x): removes `axisCount` adjacent axes. Min and Max keep NaN; an integer Mean truncates.
struct Reduce {
    ReduceOp op;
    int firstAxis;
    int axisCount = 1;
};

/// (x): removes the axis, giving the int32 position of the first extreme. NaN is passed over.
struct ArgReduce {
    ReduceOp op; ///< Min or Max.
    int axis;
};

/// (x): running sums or products.
struct Scan {
    ReduceOp op; ///< Sum or Prod.
    int axis;
    bool exclusive = false;
    bool reverse = false;
};

/// Limits a product after its bias, which is how Relu and Relu6 are fused. NaN stays NaN.
struct Clamp {
    float low = -std::numeric_limits<float>::infinity();
    float high = std::numeric_limits<float>::infinity();

    bool operator==(const Clamp&) const = default;
};

/// (a [..., m, k], b [..., k, n], optional bias [n]); the leading axes are broadcast.
struct MatMul {
    bool transposeA = false;
    bool transposeB = false;
    Clamp clamp;
};

/// How a window slides along one axis of an image with `before` and `after` padding.
struct WindowAxis {
    int64_t size = 1;
    int64_t stride = 1;
    int64_t dilation = 1;
    int64_t before = 0;
    int64_t after = 0;

    int64_t extent() const { return (size - 1) * dilation + 1; }
    /// How many positions the window takes on an axis of that size.
    int64_t positions(int64_t inputSize) const;
    /// The input coordinate under a tap; outside the image where it is on padding.
    int64_t source(int64_t position, int64_t tap) const {
        return position * stride - before + tap * dilation;
    }
};

/// For a kernel with a filter, the sizes must be the filter's.
struct Window {
    WindowAxis rows;
    WindowAxis columns;
};

/// (images, filter [h, w, in / groups, out], optional bias [out]), of floats.
struct Conv {
    Window window;
    Clamp clamp;
};

/// (images, filter [h, w, in, multiplier], optional bias [in * multiplier]), of floats.
struct DepthwiseConv {
    Window window;
    Clamp clamp;
};

/// (images, filter [h, w, out, in]), of floats: the gradient of the Conv with this window over
/// an image of `height` by `width`, which is the size of the result.
struct ConvTranspose {
    Window window;
    int64_t height;
    int64_t width;
};

/// (images). Padding takes no part, in the divisor of a mean either.
struct Pool {
    ReduceOp op; ///< Max or Mean.
    Window window;
};

enum class Interpolation { Nearest, Bilinear };

/// (images), which must be floats for Bilinear.
struct Resize {
    enum class Grid { Legacy, AlignCorners, HalfPixel };
    Interpolation interpolation;
    Grid grid;
    int64_t height;
    int64_t width;
};

/// (images float32, points float32 [m, h, w, 2], image numbers int32 [m]) gives [m, h, w, c].
/// A point is (row, column) in pixels. Nearest rounds half away from zero. A pixel outside the
/// image reads as `fill`; Bilinear ignores a neighbour whose weight is zero.
struct Sample {
    Interpolation interpolation;
    float fill = 0;
};

/// Work with no natural shader, such as sorting, strings or sizes that depend on the data. It is
/// a pure function that owns what it captures, so the trace can call it again.
struct Routine {
    using Function = std::function<std::vector<Tensor>(const std::vector<Tensor>&)>;
    std::string_view name; ///< A literal to show, such as "Sort".
    Function compute;
    /// Given where there is one result and its shape does not depend on the data, so that shapes
    /// can be inferred without it.
    std::optional<TensorSpec> result;
};

std::string_view toString(UnaryOp op);
std::string_view toString(BinaryOp op);
std::string_view toString(ReduceOp op);
/// "Relu6"; empty if it limits nothing.
std::string toString(const Clamp& clamp);

} // namespace kernelscope::kernel

namespace kernelscope {

using Kernel =
    std::variant<kernel::Identity, kernel::Reshape, kernel::Cast, kernel::Unary, kernel::Binary,
                 kernel::Select, kernel::AddN, kernel::FlipLeftRight, kernel::Strided, kernel::Pad,
                 kernel::Concat, kernel::Gather, kernel::Scatter, kernel::Reduce, kernel::ArgReduce,
                 kernel::Scan, kernel::MatMul, kernel::Conv, kernel::DepthwiseConv,
                 kernel::ConvTranspose, kernel::Pool, kernel::Resize, kernel::Sample,
                 kernel::Routine>;

/// The struct's name: "Unary".
std::string_view kernelName(const Kernel& kernel);
/// What the call does: "Relu", "Transpose", "Conv + Relu6".
std::string kernelTitle(const Kernel& kernel);

/// The kernel's fused activation; one that limits nothing if it has none.
kernel::Clamp clampOf(const Kernel& kernel);

/// Checks the inputs against the kernel and gives the output's dtype and shape. Backends rely on
/// these checks. Not for Routine.
TensorSpec outputSpec(const Kernel& kernel, const std::vector<TensorSpec>& inputs);

/// Arithmetic operations in one call, counting a multiply and an add as two.
int64_t flopCount(const Kernel& kernel, const std::vector<TensorSpec>& inputs,
                  const TensorSpec& output);

} // namespace kernelscope
