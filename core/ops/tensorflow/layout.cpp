#include "core/ops/tensorflow/conventions.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

Values lowerReshape(OpContext& op) {
    const Value& x = op.input(0);
    Shape shape(op.ints(1));
    if (std::ranges::count(shape, 0) > 0 && std::ranges::count(shape, Shape::anySize) == 1) {
        // Of an empty tensor, the unknown size is inferred as if its zeros were not there.
        const auto withoutZeros = [](Ints sizes) {
            std::ranges::replace(sizes, 0, 1);
            return Shape(sizes);
        };
        const int64_t axis = std::ranges::find(shape, Shape::anySize) - shape.begin();
        const int64_t known = withoutZeros(shape.without(axis).sizes()).count();
        shape[axis] = withoutZeros(x.shape().sizes()).count() / std::max<int64_t>(known, 1);
    }
    return {reshape(op, x, inferSize(shape, x.count()))};
}

Values lowerExpandDims(OpContext& op) {
    return {expandDims(op, op.input(0), op.integer(1))};
}

Values lowerSqueeze(OpContext& op) {
    const Value& x = op.input(0);
    const auto axes = op.attribute<Ints>("squeeze_dims", {});
    constexpr int64_t dropped = -1;
    Ints sizes = x.shape().sizes();
    for (const int64_t axis : axes) {
        require(x.shape()[axis] == 1, "axis {} of shape {} is not of size 1", axis, x.shape());
        sizes[x.shape().resolveAxis(axis)] = dropped;
    }
    std::erase(sizes, axes.empty() ? 1 : dropped);
    return {reshape(op, x, Shape(sizes))};
}

Values lowerTranspose(OpContext& op) {
    return {transpose(op, op.input(0), op.ints(1))};
}

Values lowerReverse(OpContext& op) {
    const Value& x = op.input(0);
    require(op.input(1).spec() == TensorSpec{DType::Bool, {x.rank()}},
            "it needs one bool for each axis of shape {}", x.shape());
    const Tensor chosen = op.input(1).read();
    Ints axes = countUpTo(x.rank());
    std::erase_if(axes, [&](int64_t axis) { return chosen.number(axis) == 0; });
    return {reverse(op, x, axes)};
}

Values lowerReverseV2(OpContext& op) {
    return {reverse(op, op.input(0), op.ints(1))};
}

Values lowerConcat(OpContext& op) {
    return {concat(op, op.inputs(1, op.inputs().size()), op.integer(0))};
}

Values lowerConcatV2(OpContext& op) {
    const size_t last = op.inputs().size() - 1;
    const Values parts = op.inputs(0, last);
    return {concat(op, parts, op.integer(last))};
}

Values lowerPack(OpContext& op) {
    return {stack(op, op.inputs(), op.attribute<int64_t>("axis", 0))};
}

Values lowerTile(OpContext& op) {
    return {tile(op, op.input(0), op.ints(1))};
}

Values lowerBroadcastTo(OpContext& op) {
    return {broadcastTo(op, op.input(0), op.shape(1))};
}

Values lowerPad(OpContext& op) {
    kernel::Pad padding = marginsInput(op, 1);
    if (op.inputs().size() > 2) {
        padding.fill = op.input(2).read();
    }
    return {pad(op, op.input(0), padding)};
}

Values lowerMirrorPad(OpContext& op) {
    kernel::Pad padding = marginsInput(op, 1);
    const bool reflects = op.choice("mode", {"REFLECT", "SYMMETRIC"}) == "REFLECT";
    padding.mode = reflects ? kernel::Pad::Mode::Reflect : kernel::Pad::Mode::Symmetric;
    return {pad(op, op.input(0), padding)};
}

} // namespace

OpFamily layoutOps() {
    using enum OpKind;
    return {
        {"Reshape", Layout, "Gives the same elements another shape.", "x shape", lowerReshape},
        {"ExpandDims", Layout, "Inserts an axis of size 1.", "x axis", lowerExpandDims},
        {"Squeeze", Layout, "Removes axes of size 1.", "x", lowerSqueeze},
        {"Transpose", Layout, "Reorders the axes.", "x order", lowerTranspose},
        {"Reverse", Layout, "Reverses the axes that are marked true.", "x marks", lowerReverse},
        {"ReverseV2", Layout, "Reverses the order of the elements along some axes.", "x axes",
         lowerReverseV2},
        {"Concat", Layout, "Joins tensors along an axis.", "axis values...", lowerConcat},
        {"ConcatV2", Layout, "Joins tensors along an axis.", "values... axis", lowerConcatV2},
        {"Pack", Layout, "Stacks tensors along a new axis.", "values...", lowerPack},
        {"Tile", Layout, "Repeats a tensor along each axis.", "x multiples", lowerTile},
        {"BroadcastTo", Layout, "Stretches axes of size 1 to fit a shape.", "x shape",
         lowerBroadcastTo},
        {"Pad", Layout, "Surrounds a tensor with zeros.", "x paddings", lowerPad},
        {"PadV2", Layout, "Surrounds a tensor with a value.", "x paddings value", lowerPad},
        {"MirrorPad", Layout, "Surrounds a tensor with reflections of its edges.", "x paddings",
         lowerMirrorPad},
    };
}

} // namespace kernelscope::ops::tensorflow
