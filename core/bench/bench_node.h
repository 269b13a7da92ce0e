#pragma once

#include "core/bench/bench_ops.h"

namespace kernelscope {

/// Builds the model of one op on the bench.
class BenchNode {
public:
    BenchNode(const BenchOp& op, const BenchValues& values, Tensor picture);

    const Shape& pictureShape() const { return picture_.shape(); }

    // What the user has set.
    double number(const std::string& attribute) const;
    int64_t whole(const std::string& attribute) const;
    const std::string& choice(const std::string& attribute) const;

    // Each adds the node's next operand.
    void addPicture();
    void addMirroredPicture();
    void addConstant(Tensor value);
    void addInts(Shape shape, const Ints& values);

    void set(std::string attribute, Attribute value);

    RunSetup finish();

private:
    const BenchAttribute& definitionOf(const std::string& attribute) const;
    NodeId addConstantNode(Tensor value);

    const BenchOp& op_;
    const BenchValues& values_;
    Tensor picture_;
    std::shared_ptr<Model> model_ = std::make_shared<Model>();
    Node node_;
    NodeId input_;
    NodeId mirrored_ = noNode;
};

} // namespace kernelscope
