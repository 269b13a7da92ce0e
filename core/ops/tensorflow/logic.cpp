#include "core/ops/tensorflow/conventions.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

bool canBroadcast(const Shape& a, const Shape& b) {
    for (int axis = -std::min(a.rank(), b.rank()); axis < 0; ++axis) {
        if (a[axis] != b[axis] && a[axis] != 1 && b[axis] != 1) {
            return false;
        }
    }
    return true;
}

template <BinaryOp comparison>
Values lowerEquality(OpContext& op) {
    if (!op.attribute("incompatible_shape_error", true) &&
        !canBroadcast(op.input(0).shape(), op.input(1).shape())) {
        return {scalar(op, DType::Bool, comparison == BinaryOp::NotEqual ? 1 : 0)};
    }
    return {binary(op, comparison, op.input(0), op.input(1))};
}

Values lowerSelect(OpContext& op) {
    Value condition = op.input(0);
    const Value& x = op.input(1);
    if (condition.rank() == 1 && x.rank() > 1) {
        condition = alongAxis(op, condition, 0, x.rank());
    }
    return {select(op, condition, x, op.input(2))};
}

} // namespace

OpFamily logicOps() {
    using enum OpKind;
    return {
        {"Equal", Logic, "Tests whether x = y.", "x y", lowerEquality<BinaryOp::Equal>},
        {"NotEqual", Logic, "Tests whether x ≠ y.", "x y", lowerEquality<BinaryOp::NotEqual>},
        {"Less", Logic, "Tests whether x is less than y.", "x y", binaryOf(BinaryOp::Less)},
        {"LessEqual", Logic, "Tests whether x ≤ y.", "x y", binaryOf(BinaryOp::LessEqual)},
        {"Greater", Logic, "Tests whether x is greater than y.", "x y",
         binaryOf(BinaryOp::Greater)},
        {"GreaterEqual", Logic, "Tests whether x ≥ y.", "x y", binaryOf(BinaryOp::GreaterEqual)},
        {"LogicalAnd", Logic, "Tests whether both are true.", "x y",
         binaryOf(BinaryOp::LogicalAnd)},
        {"LogicalOr", Logic, "Tests whether either is true.", "x y", binaryOf(BinaryOp::LogicalOr)},
        {"LogicalNot", Logic, "Swaps true and false.", "x", unaryOf(UnaryOp::LogicalNot)},
        {"BitwiseAnd", Logic, "Keeps the bits that are set in both.", "x y",
         binaryOf(BinaryOp::BitwiseAnd)},
        {"BitwiseOr", Logic, "Keeps the bits that are set in either.", "x y",
         binaryOf(BinaryOp::BitwiseOr)},
        {"BitwiseXor", Logic, "Keeps the bits that differ.", "x y", binaryOf(BinaryOp::BitwiseXor)},
        {"Invert", Logic, "Flips every bit.", "x", unaryOf(UnaryOp::Invert)},
        {"IsFinite", Logic, "Tests for elements that are neither infinite nor NaN.", "x",
         unaryOf(UnaryOp::IsFinite)},
        {"IsInf", Logic, "Tests for infinite elements.", "x", unaryOf(UnaryOp::IsInf)},
        {"IsNan", Logic, "Tests for NaN.", "x", unaryOf(UnaryOp::IsNan)},
        {"Select", Logic,
         "Picks each element or row from x where the condition holds, else from y.",
         "condition x y", lowerSelect},
        {"SelectV2", Logic, "Picks each element from x where the condition holds, else from y.",
         "condition x y", callOf(kernel::Select{})},
    };
}

} // namespace kernelscope::ops::tensorflow
