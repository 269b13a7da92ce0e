#include "core/kernels/routines/sequences.h"
#include "core/ops/common/layout.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

/// A routine rather than a constant, so that the trace shows where the numbers come from.
Value describe(OpContext& op, std::string_view name, Shape shape, const Ints& numbers) {
    const TensorSpec spec{op.attribute("out_type", DType::Int32), std::move(shape)};
    return op.sink().call(routines::literal(name, Tensor::fromInts(spec, numbers)), {});
}

Values lowerShape(OpContext& op) {
    Values shapes;
    for (const Value& x : op.inputs()) {
        shapes.push_back(describe(op, "Shape", {x.rank()}, x.shape().sizes()));
    }
    return shapes;
}

Values lowerSize(OpContext& op) {
    return {describe(op, "Size", {}, {op.input(0).count()})};
}

Values lowerRank(OpContext& op) {
    return {describe(op, "Rank", {}, {op.input(0).rank()})};
}

Values lowerBroadcastArgs(OpContext& op) {
    const Shape shape = broadcast(op.shape(0), op.shape(1));
    const Tensor sizes = Tensor::fromInts({op.input(0).dtype(), {shape.rank()}}, shape.sizes());
    return op.sink().dispatch(routines::literal("Shape", sizes), {});
}

Values lowerFill(OpContext& op) {
    return {fill(op, op.input(1), op.shape(0))};
}

Values lowerZeros(OpContext& op) {
    return {zeros(op, {op.attribute("T", DType::Float32), op.shape(0)})};
}

Values lowerOnes(OpContext& op) {
    return {fill(op, scalar(op, op.attribute("T", DType::Float32), 1), op.shape(0))};
}

Values lowerZerosLike(OpContext& op) {
    return {zeros(op, op.input(0).spec())};
}

Values lowerOnesLike(OpContext& op) {
    return {fill(op, scalar(op, op.input(0).dtype(), 1), op.input(0).shape())};
}

Values lowerRange(OpContext& op) {
    const double start = op.number(0);
    const double limit = op.number(1);
    const double step = op.number(2);
    require((limit - start) * step >= 0, "a step of {} never gets from {} to {}", step, start,
            limit);
    return op.sink().dispatch(
        routines::range(op.input(0).read(), op.input(1).read(), op.input(2).read()), {});
}

Values lowerLinSpace(OpContext& op) {
    const int64_t count = checkedSize(op.integer(2), "the count", 1);
    return op.sink().dispatch(
        routines::linSpace(op.input(0).dtype(), op.number(0), op.number(1), count), {});
}

} // namespace

OpFamily creationOps() {
    using enum OpKind;
    return {
        {"Shape", Other, "Gives the sizes of a tensor's axes.", "x", lowerShape},
        {"ShapeN", Other, "Gives the shape of each input.", "x...", lowerShape},
        {"Size", Other, "Gives the number of elements.", "x", lowerSize},
        {"Rank", Other, "Gives the number of axes.", "x", lowerRank},
        {"BroadcastArgs", Other, "Gives the shape that two shapes broadcast to.", "a b",
         lowerBroadcastArgs},
        {"Fill", Other, "Makes a tensor in which every element is one value.", "shape value",
         lowerFill},
        {"Zeros", Other, "Makes a tensor of zeros.", "shape", lowerZeros},
        {"Ones", Other, "Makes a tensor of ones.", "shape", lowerOnes},
        {"ZerosLike", Other, "Makes zeros in the shape of its input.", "x", lowerZerosLike},
        {"OnesLike", Other, "Makes ones in the shape of its input.", "x", lowerOnesLike},
        {"Range", Other, "Counts from a start up to a limit, by a step.", "start limit step",
         lowerRange},
        {"LinSpace", Other, "Spaces numbers evenly from a start to a stop.", "start stop count",
         lowerLinSpace},
    };
}

} // namespace kernelscope::ops::tensorflow
