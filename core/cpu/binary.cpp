#include "core/cpu/kernels.h"
#include "core/cpu/loops.h"

#include <cmath>

namespace kernelscope::cpu {
namespace {

using enum kernel::BinaryOp;

// The lowest integer divided by -1 traps in hardware, so that divisor is set apart.
template <std::integral T>
T quotient(T a, T b) {
    return std::is_signed_v<T> && b + 1 == 0 ? -a : a / b;
}

template <typename T>
T truncatedRemainder(T a, T b) {
    if constexpr (std::is_integral_v<T>) {
        return a - quotient(a, b) * b;
    } else {
        return std::fmod(a, b);
    }
}

template <typename T>
T flooredRemainder(T a, T b) {
    const T rest = truncatedRemainder(a, b);
    return rest != 0 && (rest > 0) != (b > 0) ? rest + b : rest;
}

template <std::integral T>
T power(T base, T exponent) {
    T result = 1;
    for (; exponent > 0; exponent /= 2, base *= base) {
        result *= exponent % 2 == 1 ? base : 1;
    }
    return result;
}

// Each function below hands `map` the formula of an op, or passes the op on. outputSpec has
// checked that it suits the dtype.

template <std::integral T>
void mapByFamily(kernel::BinaryOp op, const auto& map) {
    switch (op) {
    case Div:
        return map([](T a, T b) { return quotient(a, b); });
    case DivNoNan:
        return map([](T a, T b) { return b == 0 ? b : quotient(a, b); });
    case FloorDiv:
        return map([](T a, T b) {
            return quotient(a, b) - (flooredRemainder(a, b) != truncatedRemainder(a, b) ? 1 : 0);
        });
    case Pow:
        return map([](T a, T b) { return power(a, b); });
    case BitwiseAnd:
    case LogicalAnd:
        return map(std::bit_and<T>());
    case BitwiseXor:
        return map(std::bit_xor<T>());
    default:
        return map(std::bit_or<T>());
    }
}

template <std::floating_point T>
void mapByFamily(kernel::BinaryOp op, const auto& map) {
    switch (op) {
    case FloorDiv:
        return map([](T a, T b) { return std::floor(a / b); });
    case Pow:
        return map([](T a, T b) { return std::pow(a, b); });
    default:
        return map([](T a, T b) { return std::atan2(a, b); });
    }
}

template <typename T>
void mapOrdered(kernel::BinaryOp op, const auto& map) {
    switch (op) {
    case Mod:
        return map([](T a, T b) { return truncatedRemainder(a, b); });
    case FloorMod:
        return map([](T a, T b) { return flooredRemainder(a, b); });
    case Maximum:
        return map([](T a, T b) { return larger(a, b); });
    case Minimum:
        return map([](T a, T b) { return smaller(a, b); });
    case SquaredDifference:
        return map([](T a, T b) { return (a - b) * (a - b); });
    case Prelu:
        return map([](T a, T b) { return a > 0 ? a : a * b; });
    case Less:
        return map(std::less<T>());
    case LessEqual:
        return map(std::less_equal<T>());
    case Greater:
        return map(std::greater<T>());
    case GreaterEqual:
        return map(std::greater_equal<T>());
    default:
        return mapByFamily<T>(op, map);
    }
}

template <typename T>
void mapNumeric(kernel::BinaryOp op, const auto& map) {
    if (op == Sub) {
        return map(std::minus<T>());
    }
    if (op == Mul) {
        return map(std::multiplies<T>());
    }
    if constexpr (!std::is_integral_v<T>) {
        if (op == Div) {
            return map(std::divides<T>());
        }
        if (op == DivNoNan) {
            return map([](T a, T b) { return b == T{0} ? b : a / b; });
        }
    }
    if constexpr (std::is_arithmetic_v<T>) {
        mapOrdered<T>(op, map);
    }
}

template <typename T>
void mapAny(kernel::BinaryOp op, const auto& map) {
    if (op == Add) {
        map(std::plus<T>());
    } else if (op == Equal) {
        map(std::equal_to<T>());
    } else if (op == NotEqual) {
        map(std::not_equal_to<T>());
    } else if constexpr (!std::is_same_v<T, std::string>) {
        mapNumeric<T>(op, map);
    }
}

template <typename T, typename Result>
void applyToRow(const Row& row, const T* a, const T* b, Result* output, auto formula) {
    a += row.offsets[0];
    b += row.offsets[1];
    output += row.output;
    // Floats are what models spend their time on, so their usual strides get vector loops.
    if constexpr (std::is_same_v<T, float>) {
        if (row.steps[0] == 1 && row.steps[1] == 1) {
            std::transform(a, a + row.length, b, output, formula);
            return;
        }
        if (row.steps[0] == 1 && row.steps[1] == 0) {
            std::transform(a, a + row.length, output, [&, y = *b](T x) { return formula(x, y); });
            return;
        }
    }
    for (int64_t index = 0; index < row.length; ++index) {
        output[index] = formula(a[index * row.steps[0]], b[index * row.steps[1]]);
    }
}

void checkIntegerOperand(kernel::BinaryOp op, const Tensor& b) {
    if (op == Div || op == FloorDiv || op == Mod || op == FloorMod) {
        const Ints divisors = b.toInts();
        require(std::ranges::count(divisors, 0) == 0, kernel::zeroDivisorCause);
    } else if (op == Pow && b.dtype() != DType::UInt64) {
        require(std::ranges::min(b.toInts()) >= 0, kernel::negativePowerCause);
    }
}

kernel::IndexSpace spaceOf(const Operands& operands) {
    std::vector<Shape> shapes;
    shapes.reserve(operands.inputs.size());
    for (const Tensor& input : operands.inputs) {
        shapes.push_back(input.shape());
    }
    return kernel::broadcastSpace(operands.output.shape(), shapes);
}

} // namespace

void run(const kernel::Binary& binary, Operands& operands) {
    const DType dtype = operands.inputs[0].dtype();
    if (dtype <= DType::UInt64) {
        checkIntegerOperand(binary.op, operands.inputs[1]);
    }
    const kernel::IndexSpace space = spaceOf(operands);
    visitStorage(dtype, [&]<typename T>() {
        const T* a = operands.inputs[0].values<T>().data();
        const T* b = operands.inputs[1].values<T>().data();
        mapAny<T>(binary.op, [&](auto formula) {
            using Result =
                std::conditional_t<std::is_same_v<decltype(formula(*a, *b)), bool>, int32_t, T>;
            Result* output = operands.output.writable<Result>().data();
            forEachRow(space, [=](const Row& row) { applyToRow(row, a, b, output, formula); });
        });
    });
}

void run(const kernel::Select& /*select*/, Operands& operands) {
    const int32_t* conditions = operands.inputs[0].values<int32_t>().data();
    visitStorage(operands.output.dtype(), [&]<typename T>() {
        const T* a = operands.inputs[1].values<T>().data();
        const T* b = operands.inputs[2].values<T>().data();
        T* output = operands.output.writable<T>().data();
        forEachRow(spaceOf(operands), [=](const Row& row) {
            for (int64_t index = 0; index < row.length; ++index) {
                const auto at = [&](int input) {
                    return row.offsets[input] + index * row.steps[input];
                };
                output[row.output + index] = conditions[at(0)] != 0 ? a[at(1)] : b[at(2)];
            }
        });
    });
}

void run(const kernel::AddN& /*sum*/, Operands& operands) {
    visitNumeric(operands.output.dtype(), [&]<typename T>() {
        std::vector<const T*> terms;
        for (Tensor& input : operands.inputs) {
            input = input.converted(operands.output.dtype());
            terms.push_back(input.values<T>().data());
        }
        T* sum = operands.output.writable<T>().data();
        parallelFor(operands.output.count(), std::ssize(terms), [&](int64_t begin, int64_t end) {
            const T* soFar = terms.front();
            for (const T* term : std::span(terms).subspan(1)) {
                std::transform(soFar + begin, soFar + end, term + begin, sum + begin,
                               std::plus<T>());
                soFar = sum;
            }
        });
    });
}

} // namespace kernelscope::cpu
