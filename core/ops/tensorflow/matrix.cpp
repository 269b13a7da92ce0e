#include "core/kernels/routines/complex.h"
#include "core/ops/common/einsum.h"
#include "core/ops/tensorflow/conventions.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

Values lowerMatMul(OpContext& op) {
    requireRank(op.input(0), 2, "the first matrix");
    requireRank(op.input(1), 2, "the second matrix");
    const bool transposeB = op.attribute("transpose_b", false);
    FusedSteps fused(op, op.input(1).shape()[transposeB ? 0 : 1]);
    const kernel::MatMul product{op.attribute("transpose_a", false), transposeB, fused.clamp()};
    return {fused.finish(op.sink().call(product, fused.operands(op.input(0))))};
}

Values lowerBatchMatMul(OpContext& op) {
    const kernel::MatMul product{op.attribute("adj_x", false), op.attribute("adj_y", false)};
    const auto factor = [&](size_t index, bool isAdjoint) {
        const Value x = cast(op, op.input(index), op.attribute("Tout", op.input(index).dtype()));
        return isAdjoint && isComplex(x.dtype())
                   ? op.sink().call(routines::conjugate(x.spec()), {x})
                   : x;
    };
    return op.sink().dispatch(product,
                              {factor(0, product.transposeA), factor(1, product.transposeB)});
}

Values lowerEinsum(OpContext& op) {
    return {einsum(op, op.attribute<std::string>("equation"), op.inputs())};
}

Values lowerMatrixBandPart(OpContext& op) {
    Value band = op.input(0);
    const int64_t rows = band.shape()[-2];
    const int64_t columns = band.shape()[-1];
    const auto clearWhere = [&](BinaryOp side, int64_t diagonal) {
        const Value edge = expandDims(op, iota(op, DType::Int32, rows, diagonal), 1);
        const Value outside = binary(op, side, iota(op, DType::Int32, columns), edge);
        band = select(op, outside, zeros(op, {band.dtype(), {}}), band);
    };
    if (const int64_t below = op.integer(1); below >= 0 && below < rows - 1 && band.count() > 0) {
        clearWhere(BinaryOp::Less, -below);
    }
    if (const int64_t above = op.integer(2);
        above >= 0 && above < columns - 1 && band.count() > 0) {
        clearWhere(BinaryOp::Greater, above);
    }
    return {band};
}

} // namespace

OpFamily matrixOps() {
    using enum OpKind;
    return {
        {"MatMul", Matrix, "Multiplies two matrices.", "a b", lowerMatMul},
        {"_FusedMatMul", Matrix, "Multiplies two matrices, adds a bias and applies an activation.",
         "a b bias argument...", lowerMatMul},
        {"BatchMatMul BatchMatMulV2 BatchMatMulV3", Matrix,
         "Multiplies two stacks of matrices, pair by pair.", "a b", lowerBatchMatMul},
        {"Einsum", Matrix, "Multiplies and sums over axes, as an equation of axis labels says.",
         "operand...", lowerEinsum},
        {"MatrixBandPart", Matrix, "Zeroes each matrix outside a band around its diagonal.",
         "x below above", lowerMatrixBandPart},
    };
}

} // namespace kernelscope::ops::tensorflow
