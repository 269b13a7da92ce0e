#include "core/ops/tensorflow/conventions.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

OpDefinition function(std::string_view name, UnaryOp op, std::string_view summary) {
    return {name, OpKind::Arithmetic, summary, "x", unaryOf(op)};
}

} // namespace

OpFamily functionOps() {
    using enum UnaryOp;
    return {
        function("Abs", Abs, "Gives the magnitude of each element."),
        function("Neg", Neg, "Changes the sign of each element."),
        function("Sign", Sign, "Gives −1, 0 or 1, by the sign of each element."),
        function("Square", Square, "Squares each element."),
        function("Reciprocal Inv", Reciprocal, "Divides 1 by each element."),
        function("Ceil", Ceil, "Rounds up."),
        function("Floor", Floor, "Rounds down."),
        function("Round Rint", Round, "Rounds to the nearest integer, and halves to the even one."),
        function("Sqrt", Sqrt, "Gives the square root."),
        function("Rsqrt", Rsqrt, "Divides 1 by the square root."),
        function("Exp", Exp, "Gives eˣ."),
        function("Expm1", Expm1, "Gives eˣ − 1, accurately for small x."),
        function("Log", Log, "Gives the natural logarithm."),
        function("Log1p", Log1p, "Gives ln(1 + x), accurately for small x."),
        function("Erf", Erf, "Gives the Gaussian error function."),
        function("Sin", Sin, "Gives the sine of an angle in radians."),
        function("Cos", Cos, "Gives the cosine of an angle in radians."),
        function("Tan", Tan, "Gives the tangent of an angle in radians."),
        function("Asin", Asin, "Gives the angle with this sine."),
        function("Acos", Acos, "Gives the angle with this cosine."),
        function("Atan", Atan, "Gives the angle with this tangent."),
        function("Sinh", Sinh, "Gives the hyperbolic sine."),
        function("Cosh", Cosh, "Gives the hyperbolic cosine."),
        function("Asinh", Asinh, "Gives the inverse hyperbolic sine."),
        function("Acosh", Acosh, "Gives the inverse hyperbolic cosine."),
        function("Atanh", Atanh, "Gives the inverse hyperbolic tangent."),
    };
}

} // namespace kernelscope::ops::tensorflow
