#include "tests/support/random_calls.h"

#include "core/run/placement.h"

namespace kernelscope::testing {

using namespace kernel;

std::string KernelCall::describe() const {
    std::string text = kernelTitle(kernel) + " of";
    for (const Tensor& input : inputs) {
        text += fmt::format(" {} {}", input.dtype(), input.shape());
    }
    return text;
}

Tensor KernelCall::runOn(Backend& backend, const Flags& flags) const {
    Values values;
    for (const Tensor& input : inputs) {
        values.push_back(backend.adopt(input));
    }
    backend.configure(flags, {});
    const CallResult result = executeCall(backend, flags, kernel, values, "node", {});
    require(result.placement != Placement::HandOff, "it was handed off: {}", result.handOffReason);
    return result.outputs.front().read();
}

std::string difference(const Tensor& actual, const Tensor& expected, double tolerance) {
    if (actual.spec() != expected.spec()) {
        return fmt::format("{}, not {}", toLabel(actual.spec()), toLabel(expected.spec()));
    }
    for (int64_t index = 0; index < actual.count(); ++index) {
        const double got = actual.number(index);
        const double wanted = expected.number(index);
        const bool near = isFloat(actual.dtype()) && std::isfinite(wanted) &&
                          std::abs(got - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
        if (!near && got != wanted && !(std::isnan(got) && std::isnan(wanted))) {
            return fmt::format("element {} is {}, not {}", index, got, wanted);
        }
    }
    return {};
}

int64_t RandomCalls::between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(engine_() % (high - low + 1));
}

Tensor RandomCalls::tensor(const Shape& shape, DType dtype) {
    std::vector<double> values(shape.count());
    for (double& value : values) {
        value = isFloat(dtype)         ? between(-2000, 2000) / 1000.0
                : dtype == DType::Bool ? between(0, 1)
                                       : between(-8, 8);
    }
    return Tensor::fromDoubles({dtype, shape}, values);
}

Shape RandomCalls::shape(int lowestRank) {
    Ints sizes(between(lowestRank, 5));
    std::ranges::generate(sizes, [&] { return between(1, 4); });
    return sizes.empty() ? Shape() : Shape(sizes).with(-1, channels());
}

Shape RandomCalls::images() {
    return {between(1, 2), between(5, 9), between(5, 19), channels()};
}

Shape RandomCalls::broadcastableTo(const Shape& full) {
    Ints sizes = full.slice(coin() ? 0 : between(0, full.rank()), full.rank()).sizes();
    for (int64_t& size : sizes) {
        size = between(0, 3) == 0 ? 1 : size;
    }
    return Shape(sizes);
}

Tensor RandomCalls::indices(const Shape& shape, const Shape& addressed) {
    Ints values(shape.count());
    for (int64_t index = 0; index < shape.count(); ++index) {
        values[index] = between(0, addressed[index % addressed.rank()] - 1);
    }
    return Tensor::fromInts({coin() ? DType::Int32 : DType::Int64, shape}, values);
}

Window RandomCalls::window() {
    const auto axis = [&] {
        const int64_t size = between(1, 3);
        return WindowAxis{size, between(1, 3), between(1, 2), between(0, size - 1),
                          between(0, size - 1)};
    };
    return {axis(), axis()};
}

KernelCall RandomCalls::withOptionalBias(KernelCall call, int64_t size) {
    if (coin()) {
        call.inputs.push_back(tensor({size}));
    }
    return call;
}

KernelCall RandomCalls::unary() {
    const UnaryOp op = upTo(UnaryOp::LogicalNot);
    const DType dtype = op == UnaryOp::LogicalNot ? DType::Bool
                        : op == UnaryOp::Invert   ? DType::Int32
                        : op <= UnaryOp::Relu6    ? numeric()
                                                  : DType::Float32;
    return {Unary{op, 0.25F}, {tensor(shape(0), dtype)}};
}

KernelCall RandomCalls::binary() {
    using enum BinaryOp;
    const BinaryOp op = upTo(LogicalOr);
    const DType dtype = op >= LogicalAnd                       ? DType::Bool
                        : op >= BitwiseAnd && op <= BitwiseXor ? DType::Int32
                        : op == Atan2                          ? DType::Float32
                                                               : numeric();
    const Shape full = shape(0);
    Tensor b = tensor(broadcastableTo(full), dtype);
    if (dtype == DType::Int32) {
        for (int32_t& value : b.writable<int32_t>()) {
            value = op == Pow ? std::abs(value) : value == 0 ? 3 : value;
        }
    }
    return {Binary{op}, {tensor(broadcastableTo(full), dtype), b}};
}

KernelCall RandomCalls::strided() {
    const Shape full = shape(1);
    Strided view{full, full.strides()};
    for (int axis = 0; axis < full.rank(); ++axis) {
        const int64_t skipped = coin() ? 0 : between(0, full[axis] - 1);
        view.shape[axis] -= skipped;
        view.offset += skipped * view.strides[axis];
        if (between(0, 3) == 0) {
            view.offset += (view.shape[axis] - 1) * view.strides[axis];
            view.strides[axis] *= coin() ? -1 : 0;
        }
    }
    const int64_t moved = between(0, full.rank() - 1);
    std::swap(view.shape[0], view.shape[moved]);
    std::swap(view.strides[0], view.strides[moved]);
    return {view, {tensor(full, numeric())}};
}

KernelCall RandomCalls::pad() {
    const Tensor input = tensor(shape(1), numeric());
    Pad padding{.mode = upTo(Pad::Mode::Symmetric), .fill = tensor({}, input.dtype())};
    for (const int64_t size : input.shape()) {
        padding.before.push_back(coin() ? 0 : between(0, size - 1));
        padding.after.push_back(coin() ? 0 : between(0, size - 1));
    }
    return {padding, {input}};
}

KernelCall RandomCalls::concat() {
    const Shape base = shape(1);
    const int axis = static_cast<int>(between(0, base.rank() - 1));
    KernelCall call{Concat{axis}, {tensor(base)}};
    for (int64_t more = between(0, 4); more > 0; --more) {
        call.inputs.push_back(tensor(base.with(axis, between(0, 4))));
    }
    return call;
}

KernelCall RandomCalls::gather() {
    const Shape full = shape(1);
    const int axis = static_cast<int>(between(0, full.rank() - 1));
    const Gather pick{axis, static_cast<int>(between(0, axis)), coin()};
    const int depth = pick.coordinates ? static_cast<int>(between(1, full.rank() - axis)) : 1;
    const Shape picks = full.slice(0, pick.batchAxes) + Shape{between(1, 5)};
    return {pick,
            {tensor(full, numeric()), indices(pick.coordinates ? picks + Shape{depth} : picks,
                                              full.slice(axis, axis + depth))}};
}

KernelCall RandomCalls::scatter() {
    const Shape full = shape(1);
    const int depth = static_cast<int>(between(1, full.rank()));
    const int64_t updates = between(0, 6);
    return {Scatter{coin()},
            {tensor(full), indices({updates, depth}, full.slice(0, depth)),
             tensor(Shape{updates} + full.slice(depth, full.rank()))}};
}

KernelCall RandomCalls::matMul() {
    const MatMul product{coin(), coin(), clamp()};
    const Shape batch{between(1, 2), between(1, 3)};
    const int64_t rows = between(1, 11);
    const int64_t depth = between(0, 5) == 0 ? 0 : channels();
    const int64_t columns = channels();
    return withOptionalBias(
        {product,
         {tensor(broadcastableTo(batch) +
                 (product.transposeA ? Shape{depth, rows} : Shape{rows, depth})),
          tensor(broadcastableTo(batch) +
                 (product.transposeB ? Shape{columns, depth} : Shape{depth, columns}))}},
        columns);
}

KernelCall RandomCalls::conv() {
    const Conv convolution{window(), clamp()};
    const int64_t groups = coin() ? 1 : between(2, 3);
    const Shape filter{convolution.window.rows.size, convolution.window.columns.size, channels(),
                       groups * channels()};
    return withOptionalBias(
        {convolution, {tensor(images().with(3, groups * filter[2])), tensor(filter)}}, filter[3]);
}

KernelCall RandomCalls::depthwiseConv() {
    const DepthwiseConv convolution{window(), clamp()};
    const Shape input = images();
    const Shape filter{convolution.window.rows.size, convolution.window.columns.size, input[3],
                       between(1, 2)};
    return withOptionalBias({convolution, {tensor(input), tensor(filter)}}, filter.count(2, 4));
}

KernelCall RandomCalls::convTranspose() {
    const Window slide = window();
    const Shape output = images();
    const Shape input{output[0], slide.rows.positions(output[1]),
                      slide.columns.positions(output[2]), channels()};
    return {ConvTranspose{slide, output[1], output[2]},
            {tensor(input), tensor({slide.rows.size, slide.columns.size, output[3], input[3]})}};
}

KernelCall RandomCalls::sample() {
    const Shape input = images();
    Tensor points = tensor({3, 2, 5, 2});
    for (float& coordinate : points.writable<float>()) {
        coordinate = 3 + std::round(coordinate * 10) / 4;
    }
    return {Sample{upTo(Interpolation::Bilinear), 0.5F},
            {tensor(input), points, indices({3}, {input[0]}).converted(DType::Int32)}};
}

const std::map<std::string, RandomCalls::Maker>& RandomCalls::makers() {
    const auto overAnAxis = [](auto makeKernel) {
        return [makeKernel](RandomCalls& random) {
            Shape full = random.shape(1);
            const int axis = static_cast<int>(random.between(0, full.rank() - 1));
            // Now and then, longer than one chunk.
            full[axis] = full.count() < 40 && random.coin() ? random.between(257, 600) : full[axis];
            return KernelCall{makeKernel(random, axis), {random.tensor(full, random.numeric())}};
        };
    };
    static const std::map<std::string, Maker> table{
        {"AddN",
         [](RandomCalls& random) {
             KernelCall call{AddN{}, std::vector<Tensor>(random.between(2, 20))};
             std::ranges::generate(call.inputs, [&, full = random.shape(0)] {
                 return random.tensor(full, random.numeric());
             });
             return call;
         }},
        {"ArgReduce", overAnAxis([](RandomCalls& random, int axis) {
             return ArgReduce{random.coin() ? ReduceOp::Min : ReduceOp::Max, axis};
         })},
        {"Binary", &RandomCalls::binary},
        {"Cast",
         [](RandomCalls& random) {
             const DType to =
                 random.between(0, 3) == 0 ? DType::Float16 : random.upTo(DType::Int32);
             return KernelCall{Cast{to}, {random.tensor(random.shape(0), random.numeric())}};
         }},
        {"Concat", &RandomCalls::concat},
        {"Conv", &RandomCalls::conv},
        {"ConvTranspose", &RandomCalls::convTranspose},
        {"DepthwiseConv", &RandomCalls::depthwiseConv},
        {"FlipLeftRight",
         [](RandomCalls& random) {
             return KernelCall{FlipLeftRight{}, {random.tensor(random.images(), random.numeric())}};
         }},
        {"Gather", &RandomCalls::gather},
        {"MatMul", &RandomCalls::matMul},
        {"Pad", &RandomCalls::pad},
        {"Pool",
         [](RandomCalls& random) {
             return KernelCall{
                 Pool{random.coin() ? ReduceOp::Max : ReduceOp::Mean, random.window()},
                 {random.tensor(random.images())}};
         }},
        {"Reduce", overAnAxis([](RandomCalls& random, int axis) {
             return Reduce{random.upTo(ReduceOp::Max), axis};
         })},
        {"Resize",
         [](RandomCalls& random) {
             return KernelCall{Resize{random.upTo(Interpolation::Bilinear),
                                      random.upTo(Resize::Grid::HalfPixel), random.between(1, 14),
                                      random.between(1, 14)},
                               {random.tensor(random.images())}};
         }},
        {"Sample", &RandomCalls::sample},
        {"Scan", overAnAxis([](RandomCalls& random, int axis) {
             return Scan{random.coin() ? ReduceOp::Sum : ReduceOp::Prod, axis, random.coin(),
                         random.coin()};
         })},
        {"Scatter", &RandomCalls::scatter},
        {"Select",
         [](RandomCalls& random) {
             const Shape full = random.shape(0);
             return KernelCall{Select{},
                               {random.tensor(random.broadcastableTo(full), DType::Bool),
                                random.tensor(random.broadcastableTo(full)),
                                random.tensor(random.broadcastableTo(full))}};
         }},
        {"Strided", &RandomCalls::strided},
        {"Unary", &RandomCalls::unary},
    };
    return table;
}

std::vector<std::string> RandomCalls::kernelNames() {
    std::vector<std::string> names;
    for (const auto& [name, maker] : makers()) {
        names.push_back(name);
    }
    return names;
}

KernelCall RandomCalls::call(const std::string& kernel) {
    return makers().at(kernel)(*this);
}

} // namespace kernelscope::testing
