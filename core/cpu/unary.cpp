#include "core/cpu/kernels.h"
#include "core/cpu/loops.h"

#include <cmath>

namespace kernelscope::cpu {
namespace {

using enum kernel::UnaryOp;

// Each function below hands `map` the formula of an op. outputSpec has checked that the op suits
// the dtype.

template <typename T>
void mapSigned(kernel::UnaryOp op, const auto& map) {
    switch (op) {
    case Abs:
        return map([](T x) { return x <= 0 ? T{0} - x : x; });
    case Sign:
        return map([](T x) {
            return x > 0 ? T{1} : x == 0 || std::isnan(x) ? x : static_cast<T>(-1);
        });
    case Relu:
        return map([](T x) { return larger(x, T{0}); });
    default:
        return map([](T x) { return smaller(larger(x, T{0}), T{6}); });
    }
}

template <typename T>
void mapInteger(kernel::UnaryOp op, const auto& map) {
    switch (op) {
    case Reciprocal:
        return map([](T x) { return x == 1 || x + 1 == 0 ? x : T{0}; });
    case Invert:
        return map([](T x) { return ~x; });
    case LogicalNot:
        return map([](T x) { return x == 0; });
    default:
        return map([](T x) { return x; });
    }
}

template <typename T>
void mapAnalytic(kernel::UnaryOp op, const auto& map) {
    switch (op) {
    case Reciprocal:
        return map([](T x) { return T{1} / x; });
    case Sqrt:
        return map([](T x) { return std::sqrt(x); });
    case Exp:
        return map([](T x) { return std::exp(x); });
    default:
        return map([](T x) { return std::log(x); });
    }
}

template <typename T>
auto libraryFunction(kernel::UnaryOp op) -> T (*)(T) {
    static const std::map<kernel::UnaryOp, T (*)(T)> functions{
        {Ceil, std::ceil},   {Floor, std::floor}, {Round, std::nearbyint}, {Expm1, std::expm1},
        {Log1p, std::log1p}, {Erf, std::erf},     {Sin, std::sin},         {Cos, std::cos},
        {Tan, std::tan},     {Asin, std::asin},   {Acos, std::acos},       {Atan, std::atan},
        {Sinh, std::sinh},   {Cosh, std::cosh},   {Tanh, std::tanh},       {Asinh, std::asinh},
        {Acosh, std::acosh}, {Atanh, std::atanh},
    };
    return functions.at(op);
}

template <typename T>
void mapFloat(const kernel::Unary& unary, const auto& map) {
    constexpr T seluScale = 1.0507009873554805;
    constexpr T seluAlpha = 1.6732632423543772;
    switch (unary.op) {
    case LeakyRelu:
        return map([alpha = unary.alpha](T x) { return x > 0 ? x : alpha * x; });
    case Rsqrt:
        return map([](T x) { return 1 / std::sqrt(x); });
    case Sigmoid:
        return map([](T x) { return 1 / (1 + std::exp(-x)); });
    case Softplus:
        return map([](T x) { return larger(x, T{0}) + std::log1p(std::exp(-std::abs(x))); });
    case Elu:
        return map([](T x) { return x > 0 ? x : std::expm1(x); });
    case Selu:
        return map([](T x) { return seluScale * (x > 0 ? x : seluAlpha * std::expm1(x)); });
    case IsFinite:
        return map([](T x) { return std::isfinite(x); });
    case IsInf:
        return map([](T x) { return std::isinf(x); });
    case IsNan:
        return map([](T x) { return std::isnan(x); });
    default:
        return map(libraryFunction<T>(unary.op));
    }
}

template <typename T>
void mapAny(const kernel::Unary& unary, const auto& map) {
    const kernel::UnaryOp op = unary.op;
    if (op == Neg) {
        return map([](T x) { return -x; });
    }
    if (op == Square) {
        return map([](T x) { return x * x; });
    }
    if constexpr (!std::is_integral_v<T>) {
        if (op == Reciprocal || op == Sqrt || op == Exp || op == Log) {
            return mapAnalytic<T>(op, map);
        }
    }
    if constexpr (std::is_arithmetic_v<T>) {
        if (op == Abs || op == Sign || op == Relu || op == Relu6) {
            mapSigned<T>(op, map);
        } else if constexpr (std::is_integral_v<T>) {
            mapInteger<T>(op, map);
        } else {
            mapFloat<T>(unary, map);
        }
    }
}

} // namespace

void run(const kernel::Unary& unary, Operands& operands) {
    visitNumeric(operands.inputs[0].dtype(), [&]<typename T>() {
        const T* input = operands.inputs[0].values<T>().data();
        mapAny<T>(unary, [&](auto formula) {
            using Result =
                std::conditional_t<std::is_same_v<decltype(formula(T{})), bool>, int32_t, T>;
            Result* output = operands.output.writable<Result>().data();
            parallelFor(operands.output.count(), 1, [=](int64_t begin, int64_t end) {
                std::transform(input + begin, input + end, output + begin, formula);
            });
        });
    });
}

} // namespace kernelscope::cpu
