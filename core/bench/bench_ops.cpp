#include "core/bench/bench_ops.h"

#include "core/bench/bench_node.h"
#include "core/ops/op_table.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kernelscope {
namespace {

BenchAttribute whole(std::string name, int initial, int minimum, int maximum) {
    return {std::move(name), 1.0 * initial, 1.0 * minimum, 1.0 * maximum};
}

BenchAttribute real(std::string name, double initial, double minimum, double maximum) {
    return {std::move(name), initial, minimum, maximum, false};
}

BenchAttribute oneOf(std::string name, std::vector<std::string> choices) {
    const auto last = static_cast<double>(choices.size() - 1);
    return {std::move(name), 0, 0, last, true, std::move(choices)};
}

struct Filter {
    const char* name;
    double divisor;
    std::array<double, 9> taps;
};

constexpr int64_t filterSide = 3;
constexpr std::array filters{
    Filter{"Sharpen", 1, {0, -1, 0, -1, 5, -1, 0, -1, 0}},
    Filter{"Gaussian blur", 16, {1, 2, 1, 2, 4, 2, 1, 2, 1}},
    Filter{"Box blur", 9, {1, 1, 1, 1, 1, 1, 1, 1, 1}},
    Filter{"Sobel, across", 1, {-1, 0, 1, -2, 0, 2, -1, 0, 1}},
    Filter{"Sobel, down", 1, {-1, -2, -1, 0, 0, 0, 1, 2, 1}},
    Filter{"Laplacian", 1, {0, 1, 0, 1, -4, 1, 0, 1, 0}},
    Filter{"Emboss", 1, {-2, -1, 0, -1, 1, 1, 0, 1, 2}},
};

BenchAttribute filterChoice() {
    std::vector<std::string> names(filters.size());
    std::ranges::transform(filters, names.begin(), &Filter::name);
    return oneOf("Filter", std::move(names));
}

/// The chosen filter for each channel by itself, with `outputs` either 1 or the channels.
void addFilter(BenchNode& node, int64_t outputs) {
    const Filter& filter = filters[node.whole("Filter")];
    const int64_t channels = node.pictureShape()[3];
    const Shape shape{filterSide, filterSide, channels, outputs};
    std::vector<double> weights(shape.count());
    for (int64_t tap = 0; tap < std::ssize(filter.taps); ++tap) {
        for (int64_t channel = 0; channel < channels; ++channel) {
            weights[(tap * channels + channel) * outputs + channel % outputs] =
                filter.taps[tap] / filter.divisor;
        }
    }
    node.addConstant(Tensor::fromDoubles({DType::Float32, shape}, weights));
}

void setSpatial(BenchNode& node, const std::string& attribute, const std::string& setting) {
    node.set(attribute, Ints{1, node.whole(setting), node.whole(setting), 1});
}

void setWindow(BenchNode& node) {
    setSpatial(node, "strides", "Stride");
    node.set("padding", std::string(node.whole("Padding") == 0 ? "SAME" : "VALID"));
}

template <bool depthwise>
void convolution(BenchNode& node) {
    node.addPicture();
    addFilter(node, depthwise ? 1 : node.pictureShape()[3]);
    setWindow(node);
    setSpatial(node, "dilations", "Dilation");
}

void transposedConvolution(BenchNode& node) {
    const Shape& shape = node.pictureShape();
    const int64_t stride = node.whole("Stride");
    node.addInts({4}, {1, shape[1] * stride, shape[2] * stride, shape[3]});
    addFilter(node, shape[3]);
    node.addPicture();
    setSpatial(node, "strides", "Stride");
    node.set("padding", std::string("SAME"));
}

void pool(BenchNode& node) {
    node.addPicture();
    setWindow(node);
    setSpatial(node, "ksize", "Window");
}

void sum(BenchNode& node) {
    for (int64_t input = 0; input < node.whole("Inputs"); ++input) {
        if (input % 2 == 0) {
            node.addPicture();
        } else {
            node.addMirroredPicture();
        }
    }
    node.set("N", node.whole("Inputs"));
}

void resize(BenchNode& node) {
    const auto scaled = [&](int axis) {
        const auto size = static_cast<double>(node.pictureShape()[axis]);
        return std::max<int64_t>(1, std::llround(size * node.number("Scale")));
    };
    node.addPicture();
    node.addInts({2}, {scaled(1), scaled(2)});
    node.set("half_pixel_centers", node.choice("Grid") == "Pixel centres");
    node.set("align_corners", node.choice("Grid") == "Aligned corners");
}

void rotation(BenchNode& node) {
    const double angle = node.number("Degrees") * std::numbers::pi / 180;
    const double cosine = std::cos(angle);
    const double sine = std::sin(angle);
    const Shape& shape = node.pictureShape();
    const double x = static_cast<double>(shape[2] - 1) / 2;
    const double y = static_cast<double>(shape[1] - 1) / 2;
    node.addPicture();
    node.addConstant(Tensor::fromDoubles(
        {DType::Float32, {1, 8}},
        {cosine, -sine, x - cosine * x + sine * y, sine, cosine, y - sine * x - cosine * y, 0, 0}));
    node.addInts({2}, {shape[1], shape[2]});
    node.set("interpolation", std::string(node.whole("Sampling") == 0 ? "BILINEAR" : "NEAREST"));
}

void mirrorPad(BenchNode& node) {
    const int64_t border = node.whole("Border");
    node.addPicture();
    node.addInts({4, 2}, {0, 0, border, border, border, border, 0, 0});
    node.set("mode", std::string(node.whole("Mode") == 0 ? "REFLECT" : "SYMMETRIC"));
}

void transposition(BenchNode& node) {
    node.addPicture();
    node.addInts({4}, {0, 2, 1, 3});
}

void leakyRelu(BenchNode& node) {
    node.addPicture();
    node.set("alpha", static_cast<float>(node.number("Alpha")));
}

void withMirror(BenchNode& node) {
    node.addPicture();
    node.addMirroredPicture();
}

void withNumber(BenchNode& node) {
    node.addPicture();
    node.addConstant(Tensor::scalar(DType::Float32, node.number("Number")));
}

void alongAxis(BenchNode& node) {
    node.addPicture();
    node.addInts({}, {3 - node.whole("Along")});
    node.set("keep_dims", true);
}

std::vector<BenchOp> makeOps() {
    const BenchAttribute padding = oneOf("Padding", {"Same", "Valid"});
    const std::vector filtering{filterChoice(), whole("Stride", 1, 1, 8),
                                whole("Dilation", 1, 1, 16), padding};
    const std::vector pooling{whole("Window", 4, 1, 32), whole("Stride", 4, 1, 32), padding};
    const std::vector resizing{real("Scale", 0.3, 0.01, 3),
                               oneOf("Grid", {"Pixel centres", "Aligned corners", "Top left"})};
    const std::vector axis{oneOf("Along", {"Channels", "Width", "Height"})};
    const auto number = [](double initial) {
        return std::vector{real("Number", initial, -1e6, 1e6)};
    };
    return {
        {"FlipLeftRight"},
        {"AddN", {whole("Inputs", 17, 1, 64)}, sum},
        {"Conv2D", filtering, convolution<false>},
        {"DepthwiseConv2dNative", filtering, convolution<true>},
        {"Conv2DBackpropInput", {filterChoice(), whole("Stride", 2, 1, 3)}, transposedConvolution},
        {"MaxPool", pooling, pool},
        {"AvgPool", pooling, pool},
        {"ResizeBilinear", resizing, resize},
        {"ResizeNearestNeighbor", resizing, resize},
        {"ImageProjectiveTransformV2",
         {real("Degrees", 30, -360, 360), oneOf("Sampling", {"Bilinear", "Nearest"})},
         rotation},
        {"MirrorPad",
         {whole("Border", 12, 0, 512), oneOf("Mode", {"Reflect", "Symmetric"})},
         mirrorPad},
        {"Transpose", {}, transposition},
        {"Relu"},
        {"Relu6"},
        {"LeakyRelu", {real("Alpha", 0.2, -10, 10)}, leakyRelu},
        {"Elu"},
        {"Sigmoid"},
        {"Tanh"},
        {"Softplus"},
        {"Softmax"},
        {"Exp"},
        {"Log"},
        {"Sqrt"},
        {"Square"},
        {"Sin"},
        {"AddV2", number(1000), withNumber},
        {"Mul", number(300), withNumber},
        {"Pow", number(2.2), withNumber},
        {"Sub", {}, withMirror},
        {"RealDiv", {}, withMirror},
        {"Maximum", {}, withMirror},
        {"Mean", axis, alongAxis},
        {"Sum", axis, alongAxis},
        {"Max", axis, alongAxis},
        {"Cumsum", axis, alongAxis},
    };
}

} // namespace

std::string_view BenchOp::summary() const {
    return findOp(Model(), {name, name})->summary;
}

const std::vector<BenchOp>& benchOps() {
    static const std::vector<BenchOp> ops = makeOps();
    return ops;
}

RunSetup benchSetup(const BenchOp& op, const BenchValues& values, const Tensor& picture) {
    BenchNode node(op, values, picture);
    if (op.complete != nullptr) {
        op.complete(node);
    } else {
        node.addPicture();
    }
    return node.finish();
}

} // namespace kernelscope
