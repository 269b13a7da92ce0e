#include "core/ops/common/reduction.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

Value reduceAsNodeSays(OpContext& op, ReduceOp reduction, const Value& x) {
    return reduce(op, reduction, x, op.ints(1), op.attribute("keep_dims", false));
}

template <ReduceOp reduction>
Values lowerReduce(OpContext& op) {
    return {reduceAsNodeSays(op, reduction, op.input(0))};
}

Values lowerEuclideanNorm(OpContext& op) {
    const DType dtype = op.input(0).dtype();
    require(isReal(dtype), "the norm of {} values is not supported", dtype);
    const Value sum = reduceAsNodeSays(op, ReduceOp::Sum, unary(op, UnaryOp::Square, op.input(0)));
    const Value asFloat = isFloat(dtype) ? sum : cast(op, sum, DType::Float64);
    return {cast(op, unary(op, UnaryOp::Sqrt, asFloat), dtype)};
}

template <ReduceOp extreme>
Values lowerArgReduce(OpContext& op) {
    const Value& x = op.input(0);
    const kernel::ArgReduce search{extreme, x.shape().resolveAxis(op.integer(1))};
    return {cast(op, op.sink().call(search, {x}), op.attribute("output_type", DType::Int64))};
}

template <ReduceOp reduction>
Values lowerScan(OpContext& op) {
    const Value& x = op.input(0);
    const kernel::Scan scan{reduction, x.shape().resolveAxis(op.integer(1)),
                            op.attribute("exclusive", false), op.attribute("reverse", false)};
    return op.sink().dispatch(scan, {x});
}

} // namespace

OpFamily reductionOps() {
    using enum OpKind;
    return {
        {"Sum", Reduction, "Adds up the elements along some axes.", "x axes",
         lowerReduce<ReduceOp::Sum>},
        {"Mean", Reduction, "Takes the mean along some axes.", "x axes",
         lowerReduce<ReduceOp::Mean>},
        {"Prod", Reduction, "Multiplies the elements along some axes.", "x axes",
         lowerReduce<ReduceOp::Prod>},
        {"Max", Reduction, "Takes the largest element along some axes.", "x axes",
         lowerReduce<ReduceOp::Max>},
        {"Min", Reduction, "Takes the smallest element along some axes.", "x axes",
         lowerReduce<ReduceOp::Min>},
        {"All", Reduction, "Tests whether every element along some axes is true.", "x axes",
         lowerReduce<ReduceOp::All>},
        {"Any", Reduction, "Tests whether any element along some axes is true.", "x axes",
         lowerReduce<ReduceOp::Any>},
        {"EuclideanNorm", Reduction, "Takes the root of the sum of squares along some axes.",
         "x axes", lowerEuclideanNorm},
        {"ArgMax", Reduction, "Finds the position of the largest element along an axis.", "x axis",
         lowerArgReduce<ReduceOp::Max>},
        {"ArgMin", Reduction, "Finds the position of the smallest element along an axis.", "x axis",
         lowerArgReduce<ReduceOp::Min>},
        {"Cumsum", Reduction, "Gives the running sum along an axis.", "x axis",
         lowerScan<ReduceOp::Sum>},
        {"Cumprod", Reduction, "Gives the running product along an axis.", "x axis",
         lowerScan<ReduceOp::Prod>},
    };
}

} // namespace kernelscope::ops::tensorflow
