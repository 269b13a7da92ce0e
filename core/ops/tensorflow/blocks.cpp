#include "core/ops/tensorflow/conventions.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

int64_t blockSize(const OpContext& op) {
    requireRank(op.input(0), 4, "the input");
    return checkedSize(op.attribute<int64_t>("block_size"), "block_size", 1);
}

Values lowerDepthToSpace(OpContext& op) {
    const int64_t block = blockSize(op);
    const DataFormat format(op);
    const Value x = format.enter(op.input(0));
    const Shape& in = x.shape();
    require(in[3] % (block * block) == 0, "the channels of shape {} do not make blocks of {}×{}",
            in, block, block);
    const int64_t channels = in[3] / (block * block);
    return {format.leave(rearrange(op, x, {in[0], in[1], in[2], block, block, channels},
                                   {0, 1, 3, 2, 4, 5},
                                   {in[0], in[1] * block, in[2] * block, channels}))};
}

Values lowerSpaceToDepth(OpContext& op) {
    const int64_t block = blockSize(op);
    const DataFormat format(op);
    const Value x = format.enter(op.input(0));
    const Shape& in = x.shape();
    require(in[1] % block == 0 && in[2] % block == 0,
            "images of shape {} do not divide into blocks of {}×{}", in, block, block);
    const Shape parts{in[0], in[1] / block, block, in[2] / block, block, in[3]};
    const Shape shape{in[0], parts[1], parts[3], Shape{block, block, in[3]}.count()};
    return {format.leave(rearrange(op, x, parts, {0, 1, 3, 2, 4, 5}, shape))};
}

/// The inputs of SpaceToBatchND and its inverse. The margins cover every axis of x.
struct Blocks {
    explicit Blocks(const OpContext& op) : sizes(op.shape(1)), margins(marginsInput(op, 2)) {
        const Value& x = op.input(0);
        require(sizes.count() > 0 && sizes.rank() < x.rank() &&
                    std::ssize(margins.before) == sizes.rank(),
                "blocks of {} and margins for {} axes do not fit shape {}", sizes,
                margins.before.size(), x.shape());
        for (Ints* side : {&margins.before, &margins.after}) {
            side->insert(side->begin(), 0);
            side->resize(x.rank());
        }
    }

    Shape sizes;
    kernel::Pad margins;
};

Values lowerSpaceToBatchNd(OpContext& op) {
    const Blocks blocks(op);
    const int count = blocks.sizes.rank();
    const Value x = pad(op, op.input(0), blocks.margins);
    // [batch, cells, block, cells, block, ..., rest] becomes [blocks..., batch, cells..., rest].
    Shape shape = x.shape().with(0, (blocks.sizes + Shape{x.shape()[0]}).count());
    Ints parts{x.shape()[0]};
    Ints order(2 * count + 2, 0);
    for (int axis = 1; axis <= count; ++axis) {
        const int64_t block = blocks.sizes[axis - 1];
        require(shape[axis] % block == 0, "the padded shape {} does not divide into blocks of {}",
                x.shape(), blocks.sizes);
        shape[axis] /= block;
        parts.insert(parts.end(), {shape[axis], block});
        order[axis - 1] = 2 * axis;
        order[count + axis] = 2 * axis - 1;
    }
    parts.push_back(shape.count(count + 1, shape.rank()));
    order.back() = -1;
    return {rearrange(op, x, Shape(parts), order, shape)};
}

Values lowerBatchToSpaceNd(OpContext& op) {
    const Blocks blocks(op);
    const int count = blocks.sizes.rank();
    const Value& x = op.input(0);
    require(x.shape()[0] % blocks.sizes.count() == 0,
            "the batch of shape {} does not divide into blocks of {}", x.shape(), blocks.sizes);
    // [blocks..., batch, cells..., rest] becomes [batch, cells, block, cells, block, ..., rest].
    Shape shape = x.shape().with(0, x.shape()[0] / blocks.sizes.count());
    const Shape parts =
        blocks.sizes + shape.slice(0, count + 1) + Shape{shape.count(count + 1, shape.rank())};
    Ints order{count};
    for (int axis = 1; axis <= count; ++axis) {
        order.insert(order.end(), {count + axis, axis - 1});
        shape[axis] *= blocks.sizes[axis - 1];
    }
    order.push_back(-1);
    std::vector<Range> kept;
    for (int axis = 0; axis < shape.rank(); ++axis) {
        const int64_t start = blocks.margins.before[axis];
        kept.push_back({start, shape[axis] - start - blocks.margins.after[axis]});
    }
    return {slice(op, rearrange(op, x, parts, order, shape), kept)};
}

} // namespace

OpFamily blockOps() {
    using enum OpKind;
    return {
        {"DepthToSpace", Layout, "Spreads each pixel's channels over a square block of pixels.",
         "input", lowerDepthToSpace},
        {"SpaceToDepth", Layout, "Folds each square block of pixels into the channels of one.",
         "input", lowerSpaceToDepth},
        {"SpaceToBatchND", Layout,
         "Pads, then deals the pixels of each block out to separate images.",
         "input block paddings", lowerSpaceToBatchNd},
        {"BatchToSpaceND", Layout, "Interleaves the images of a batch into blocks, then crops.",
         "input block crops", lowerBatchToSpaceNd},
    };
}

} // namespace kernelscope::ops::tensorflow
