// What each kernel accepts, and the dtype and shape that it gives.

#include "core/kernels/geometry.h"

namespace kernelscope {
namespace {

using namespace kernel;

bool accepts(UnaryOp op, DType dtype) {
    using enum UnaryOp;
    if (op == LogicalNot) {
        return dtype == DType::Bool;
    }
    if (isInteger(dtype)) {
        return op <= Relu6 || op == Invert;
    }
    if (isComplex(dtype)) {
        return op == Neg || op == Square || op == Reciprocal || op == Sqrt || op == Exp ||
               op == Log;
    }
    return isFloat(dtype) && op != Invert;
}

bool accepts(BinaryOp op, DType dtype) {
    using enum BinaryOp;
    if (op == Equal || op == NotEqual) {
        return !isHandle(dtype);
    }
    if (op >= LogicalAnd) {
        return dtype == DType::Bool;
    }
    if (dtype == DType::String) {
        return op == Add;
    }
    if (isComplex(dtype)) {
        return op <= DivNoNan;
    }
    const bool bitwise = op >= BitwiseAnd && op <= BitwiseXor;
    return isFloat(dtype) ? !bitwise : isReal(dtype) && op != Atan2;
}

class SpecRules {
public:
    SpecRules(const Kernel& kernel, const std::vector<TensorSpec>& inputs)
        : kernel_(kernel), inputs_(inputs) {}

    TensorSpec operator()(const Identity& /*identity*/) const { return input(0); }

    TensorSpec operator()(const Reshape& reshape) const {
        require(reshape.shape.isFixed() && reshape.shape.count() == shape(0).count(),
                "shape {} cannot be reshaped to {}", shape(0), reshape.shape);
        return {dtype(0), reshape.shape};
    }

    TensorSpec operator()(const Cast& cast) const {
        require(std::max(dtype(0), cast.to) < DType::String, "{} cannot be cast to {}", dtype(0),
                cast.to);
        return {cast.to, shape(0)};
    }

    TensorSpec operator()(const Unary& unary) const {
        requireDType(accepts(unary.op, dtype(0)));
        return {unary.op >= UnaryOp::IsFinite ? DType::Bool : dtype(0), shape(0)};
    }

    TensorSpec operator()(const Binary& binary) const {
        requireSameDType(0, 1);
        requireDType(accepts(binary.op, dtype(0)));
        return {binary.op >= BinaryOp::Equal ? DType::Bool : dtype(0),
                broadcast(shape(0), shape(1))};
    }

    TensorSpec operator()(const Select& /*select*/) const {
        require(dtype(0) == DType::Bool, "the condition is {}, not bool", dtype(0));
        requireSameDType(1, 2);
        return {dtype(1), broadcast(shape(0), broadcast(shape(1), shape(2)))};
    }

    TensorSpec operator()(const AddN& /*sum*/) const {
        TensorSpec output = input(0);
        for (const TensorSpec& term : inputs_) {
            require(term.shape == output.shape, "AddN needs equal shapes, but has {} and {}",
                    output.shape, term.shape);
            output.dtype = std::max(output.dtype, term.dtype);
        }
        require(output.dtype < DType::String || inputs_.size() == 1, "AddN cannot add {} values",
                output.dtype);
        return output;
    }

    TensorSpec operator()(const FlipLeftRight& /*flip*/) const {
        requireRank(0, 4, "image batch");
        return input(0);
    }

    TensorSpec operator()(const Strided& strided) const {
        TensorSpec output{dtype(0), strided.shape};
        output.checkLimits();
        require(std::ssize(strided.strides) == strided.shape.rank(),
                "one stride is needed per axis");
        // In doubles, which cannot overflow and are exact at any size that fits.
        auto lowest = static_cast<double>(strided.offset);
        double highest = lowest;
        for (int axis = 0; axis < strided.shape.rank(); ++axis) {
            const double span =
                static_cast<double>(strided.strides[axis]) * (output.shape[axis] - 1);
            (span < 0 ? lowest : highest) += span;
        }
        require(output.shape.count() == 0 || (lowest >= 0 && highest < shape(0).count()),
                "{} reaches outside shape {}", strided.purpose, shape(0));
        return output;
    }

    TensorSpec operator()(const Pad& pad) const {
        TensorSpec output = input(0);
        require(std::ssize(pad.before) == output.shape.rank() &&
                    pad.after.size() == pad.before.size(),
                "the padding does not match the rank of shape {}", shape(0));
        require(!pad.fill || (pad.fill->count() == 1 && pad.fill->dtype() == dtype(0)),
                "the padding value must be one {}", dtype(0));
        for (int axis = 0; axis < output.shape.rank(); ++axis) {
            const auto [least, most] = std::minmax(pad.before[axis], pad.after[axis]);
            const int64_t mirrorable = shape(0)[axis] - (pad.mode == Pad::Mode::Reflect ? 1 : 0);
            require(least >= 0, "padding cannot be negative");
            require(most == 0 || most <= (pad.mode == Pad::Mode::Constant ? INT32_MAX : mirrorable),
                    "a padding of {} is too large for axis {} of shape {}", most, axis, shape(0));
            output.shape[axis] += least + most;
        }
        return output;
    }

    TensorSpec operator()(const Concat& concat) const {
        const Shape others = shape(0).with(concat.axis, Shape::anySize);
        int64_t size = 0;
        for (size_t index = 0; index < inputs_.size(); ++index) {
            requireSameDType(0, index);
            require(others.admits(shape(index)), "shapes {} and {} cannot be joined along axis {}",
                    shape(0), shape(index), concat.axis);
            size += shape(index)[concat.axis];
        }
        return {dtype(0), others.with(concat.axis, size)};
    }

    TensorSpec operator()(const Gather& gather) const {
        requireIndices(1);
        const int batch = gather.batchAxes;
        const Shape picks = gather.coordinates ? shape(1).without(-1) : shape(1);
        const int64_t depth = gather.coordinates ? shape(1)[-1] : 1;
        require(batch >= 0 && batch <= gather.axis && gather.axis + depth <= shape(0).rank() &&
                    picks.slice(0, batch) == shape(0).slice(0, batch),
                "indices of shape {} do not fit axis {} of shape {}", shape(1), gather.axis,
                shape(0));
        return {dtype(0), shape(0).slice(0, gather.axis) + picks.slice(batch, picks.rank()) +
                              shape(0).slice(gather.axis + depth, shape(0).rank())};
    }

    TensorSpec operator()(const Scatter& scatter) const {
        requireSameDType(0, 2);
        requireIndices(1);
        requireDType(!scatter.add || dtype(0) < DType::String);
        const int64_t depth = shape(1)[-1];
        require(depth <= shape(0).rank() &&
                    shape(2) == shape(1).without(-1) + shape(0).slice(depth, shape(0).rank()),
                "indices {} and updates {} do not fit shape {}", shape(1), shape(2), shape(0));
        return input(0);
    }

    TensorSpec operator()(const Reduce& reduce) const {
        const int end = reduce.firstAxis + reduce.axisCount;
        require(reduce.firstAxis >= 0 && reduce.axisCount >= 0 && end <= shape(0).rank(),
                "axis {} is out of range for shape {}", end - 1, shape(0));
        requireReducible(reduce.op);
        return {dtype(0),
                shape(0).slice(0, reduce.firstAxis) + shape(0).slice(end, shape(0).rank())};
    }

    TensorSpec operator()(const ArgReduce& reduce) const {
        requireReducible(reduce.op);
        require(shape(0)[reduce.axis] > 0, "axis {} of shape {} is empty", reduce.axis, shape(0));
        return {DType::Int32, shape(0).without(reduce.axis)};
    }

    TensorSpec operator()(const Scan& scan) const {
        requireReducible(scan.op);
        shape(0).resolveAxis(scan.axis);
        return input(0);
    }

    TensorSpec operator()(const MatMul& product) const {
        requireSameDType(0, 1);
        requireDType(dtype(0) < DType::String && (isFloat(dtype(0)) || product.clamp == Clamp{}));
        const Shape& a = shape(0);
        const Shape& b = shape(1);
        require(a.rank() >= 2 && b.rank() >= 2 &&
                    a[product.transposeA ? -2 : -1] == b[product.transposeB ? -1 : -2],
                "matrices of shapes {} and {} cannot be multiplied", a, b);
        const Shape matrix{a[product.transposeA ? -1 : -2], b[product.transposeB ? -2 : -1]};
        requireBias(matrix[1]);
        return {dtype(0), broadcast(a.slice(0, a.rank() - 2), b.slice(0, b.rank() - 2)) + matrix};
    }

    TensorSpec operator()(const Conv& conv) const {
        requireFilter(conv.window);
        const int64_t channels = shape(0)[3];
        const int64_t depth = shape(1)[2];
        const bool grouped = depth > 0 && channels > depth && channels % depth == 0 &&
                             shape(1)[3] % (channels / depth) == 0;
        requireChannels(channels == depth || grouped, depth);
        requireBias(shape(1)[3]);
        return slide(conv.window, shape(1)[3]);
    }

    TensorSpec operator()(const DepthwiseConv& conv) const {
        requireFilter(conv.window);
        requireChannels(shape(0)[3] == shape(1)[2], shape(1)[2]);
        requireBias(shape(1).count(2, 4));
        return slide(conv.window, shape(1).count(2, 4));
    }

    TensorSpec operator()(const ConvTranspose& conv) const {
        requireFilter(conv.window);
        requireChannels(shape(0)[3] == shape(1)[3], shape(1)[3]);
        TensorSpec output{dtype(0), {shape(0)[0], conv.height, conv.width, shape(1)[2]}};
        output.checkLimits();
        require(conv.window.rows.positions(conv.height) == shape(0)[1] &&
                    conv.window.columns.positions(conv.width) == shape(0)[2],
                "convolving shape {} would not give the input's shape {}", output.shape, shape(0));
        return output;
    }

    TensorSpec operator()(const Pool& pool) const {
        requireRank(0, 4, "image batch");
        requireDType(pool.op == ReduceOp::Max ? isReal(dtype(0)) : isFloat(dtype(0)));
        return slide(pool.window, shape(0)[3]);
    }

    TensorSpec operator()(const Resize& resize) const {
        requireRank(0, 4, "image batch");
        requireDType(resize.interpolation == Interpolation::Nearest ? isReal(dtype(0))
                                                                    : isFloat(dtype(0)));
        require(resize.height > 0 && resize.width > 0 && shape(0).count(1, 3) > 0,
                "shape {} cannot be resized to {}×{}", shape(0), resize.height, resize.width);
        return {dtype(0), {shape(0)[0], resize.height, resize.width, shape(0)[3]}};
    }

    TensorSpec operator()(const Sample& /*sample*/) const {
        requireRank(0, 4, "image batch");
        requireRank(1, 4, "grid of points");
        requireDType(dtype(0) == DType::Float32 && dtype(1) == DType::Float32);
        require(shape(1)[3] == 2 && input(2) == TensorSpec{DType::Int32, {shape(1)[0]}},
                "points {} and image numbers {} do not fit together", shape(1), shape(2));
        return {dtype(0), shape(1).with(3, shape(0)[3])};
    }

    TensorSpec operator()(const Routine& routine) const {
        refuse("the shape that {} gives depends on the data", routine.name);
    }

private:
    const TensorSpec& input(size_t index) const {
        require(index < inputs_.size(), "{} needs more inputs", kernelName(kernel_));
        return inputs_[index];
    }
    const Shape& shape(size_t index) const { return input(index).shape; }
    DType dtype(size_t index) const { return input(index).dtype; }

    void requireDType(bool accepted) const {
        if (!accepted) {
            refuse("{} does not take {} values", kernelTitle(kernel_), dtype(0));
        }
    }

    void requireSameDType(size_t a, size_t b) const {
        require(dtype(a) == dtype(b), "the inputs must have one dtype, but are {} and {}", dtype(a),
                dtype(b));
    }

    void requireRank(size_t index, int rank, std::string_view role) const {
        require(shape(index).rank() == rank, "the {} must have rank {}, but has shape {}", role,
                rank, shape(index));
    }

    void requireIndices(size_t index) const {
        require(isInteger(dtype(index)), "indices must be integers, not {}", dtype(index));
    }

    void requireReducible(ReduceOp op) const {
        const bool logical = op == ReduceOp::All || op == ReduceOp::Any;
        requireDType(logical ? dtype(0) == DType::Bool
                             : isReal(dtype(0)) || (isComplex(dtype(0)) && op <= ReduceOp::Prod));
    }

    void requireFilter(const Window& window) const {
        requireRank(0, 4, "image batch");
        requireRank(1, 4, "filter");
        requireSameDType(0, 1);
        requireDType(isFloat(dtype(0)));
        require(shape(1)[0] == window.rows.size && shape(1)[1] == window.columns.size,
                "the window does not have the size of filter {}", shape(1));
    }

    void requireChannels(bool fit, int64_t expected) const {
        require(fit, "the filter {} expects {} channels, but the input {} has {}", shape(1),
                expected, shape(0), shape(0)[3]);
    }

    void requireBias(int64_t channels) const {
        if (inputs_.size() > 2) {
            requireSameDType(0, 2);
            require(shape(2) == Shape{channels}, "a bias of shape {} does not fit {} channels",
                    shape(2), channels);
        }
    }

    TensorSpec slide(const Window& window, int64_t channels) const {
        return {dtype(0),
                {shape(0)[0], window.rows.positions(shape(0)[1]),
                 window.columns.positions(shape(0)[2]), channels}};
    }

    const Kernel& kernel_;
    const std::vector<TensorSpec>& inputs_;
};

} // namespace

TensorSpec outputSpec(const Kernel& kernel, const std::vector<TensorSpec>& inputs) {
    TensorSpec output = std::visit(SpecRules(kernel, inputs), kernel);
    output.checkLimits();
    require(isAlias(kernel, inputs.size()) ||
                std::ranges::none_of(inputs, isHandle, &TensorSpec::dtype),
            "{} cannot read a handle", kernelName(kernel));
    return output;
}

} // namespace kernelscope
