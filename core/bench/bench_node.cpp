#include "core/bench/bench_node.h"

#include <algorithm>
#include <cmath>

namespace kernelscope {
namespace {

Tensor mirrored(const Tensor& picture) {
    const int64_t width = picture.shape()[2];
    const int64_t channels = picture.shape()[3];
    Tensor result = Tensor::uninitialized(picture.spec());
    const float* from = picture.values<float>().data();
    float* to = result.writable<float>().data();
    for (int64_t pixel = 0; pixel < picture.shape().count(0, 3); ++pixel) {
        const int64_t opposite = pixel + width - 1 - 2 * (pixel % width);
        std::copy_n(from + opposite * channels, channels, to + pixel * channels);
    }
    return result;
}

} // namespace

BenchNode::BenchNode(const BenchOp& op, const BenchValues& values, Tensor picture)
    : op_(op), values_(values), picture_(std::move(picture)), node_{op.name, op.name},
      input_(model_->graphs.front().add({"picture", "Placeholder"})) {
    require(picture_.dtype() == DType::Float32 && pictureShape().rank() == 4,
            "the bench needs a float32 picture with four axes, not {}", toLabel(picture_.spec()));
}

const BenchAttribute& BenchNode::definitionOf(const std::string& attribute) const {
    const auto found = std::ranges::find(op_.attributes, attribute, &BenchAttribute::name);
    require(found != op_.attributes.end(), "{} has no attribute '{}'", op_.name, attribute);
    return *found;
}

double BenchNode::number(const std::string& attribute) const {
    const BenchAttribute& definition = definitionOf(attribute);
    const double value = values_.contains(attribute) ? values_.at(attribute) : definition.initial;
    require(value >= definition.minimum && value <= definition.maximum,
            "'{}' must be from {} to {}, not {}", attribute, definition.minimum, definition.maximum,
            value);
    return value;
}

int64_t BenchNode::whole(const std::string& attribute) const {
    return std::llround(number(attribute));
}

const std::string& BenchNode::choice(const std::string& attribute) const {
    return definitionOf(attribute).choices[whole(attribute)];
}

void BenchNode::addPicture() {
    node_.inputs.push_back({input_});
}

void BenchNode::addMirroredPicture() {
    if (mirrored_ == noNode) {
        mirrored_ = addConstantNode(mirrored(picture_));
    }
    node_.inputs.push_back({mirrored_});
}

NodeId BenchNode::addConstantNode(Tensor value) {
    Graph& graph = model_->graphs.front();
    return graph.add({.name = fmt::format("operand {}", graph.size()),
                      .op = "Const",
                      .constant = std::make_shared<Constant>(std::move(value))});
}

void BenchNode::addConstant(Tensor value) {
    node_.inputs.push_back({addConstantNode(std::move(value))});
}

void BenchNode::addInts(Shape shape, const Ints& values) {
    addConstant(Tensor::fromInts({DType::Int32, std::move(shape)}, values));
}

void BenchNode::set(std::string attribute, Attribute value) {
    node_.attributes.set(std::move(attribute), std::move(value));
}

RunSetup BenchNode::finish() {
    const NodeId result = model_->graphs.front().add(std::move(node_));
    return {.model = model_, .feeds = {{{input_}, picture_}}, .fetches = {{result}}};
}

} // namespace kernelscope
