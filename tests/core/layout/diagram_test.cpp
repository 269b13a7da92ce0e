#include "core/layout/diagram.h"
#include "tests/support/registry.h"

#include <QTest>

namespace kernelscope {
namespace {

class Builder {
public:
    TensorRef add(std::string name, std::string op, std::vector<TensorRef> inputs = {},
                  std::vector<NodeId> controls = {}) {
        Node node{std::move(name), std::move(op), std::move(inputs), std::move(controls)};
        if (node.op == "Const") {
            node.constant = std::make_shared<Constant>(Tensor::scalar(DType::Float32, 1));
        }
        return {model.graphs[mainGraph].add(std::move(node))};
    }

    Diagram diagram() const { return diagramOf(model, mainGraph, {10, 10}); }

    /// "a:0>b*2" for two operands of b that are a's first output.
    QString edges() const {
        const Diagram drawn = diagram();
        QStringList texts;
        for (size_t index = 0; index < drawn.graph.edges.size(); ++index) {
            const LayoutEdge& edge = drawn.graph.edges[index];
            const auto name = [&](int box) {
                return model.main().nodes[drawn.nodeOfBox[box]].name;
            };
            texts << QString::fromStdString(fmt::format("{}:{}{}{}*{}", name(edge.from), edge.port,
                                                        edge.back ? "<" : ">", name(edge.to),
                                                        drawn.multiplicities[index]));
        }
        return texts.join(' ');
    }

    Model model;
};

} // namespace

class DiagramTest : public QObject {
    Q_OBJECT

private slots:
    void foldsConstantsAndTheirReads() {
        Builder builder;
        const TensorRef x = builder.add("x", "Placeholder");
        const TensorRef weight = builder.add("w", "Const");
        const TensorRef read = builder.add("w/read", "Identity", {weight});
        const TensorRef product = builder.add("product", "Mul", {x, read});
        const Diagram diagram = builder.diagram();
        QCOMPARE(diagram.nodeOfBox, (std::vector{x.node, product.node}));
        QVERIFY(diagram.isFolded(weight.node) && diagram.isFolded(read.node));
        QCOMPARE(diagram.boxOfNode[weight.node], diagram.boxOfNode[product.node]);
    }

    void keepsConstantsThatAreOutputsOrUnused() {
        Builder builder;
        const TensorRef output = builder.add("output", "Const");
        builder.add("unused", "Const");
        builder.add("user", "Neg", {output});
        builder.model.outputs.push_back({"output", output});
        QCOMPARE(builder.diagram().nodeOfBox.size(), 3);
        QCOMPARE(builder.edges(), "output:0>user*1");
    }

    void mergesRepeatedOperandsButNotPorts() {
        Builder builder;
        const TensorRef x = builder.add("x", "Split");
        const TensorRef second{x.node, 1};
        builder.add("sum", "AddN", {second, x, x, second, x, TensorRef{}}, {x.node});
        QCOMPARE(builder.edges(), "x:1>sum*2 x:0>sum*3 x:-1>sum*1");
    }

    void marksTheBackEdgeOfALoop() {
        Builder builder;
        const TensorRef merge = builder.add("merge", "Merge", {{1}});
        builder.add("next", "NextIteration", {merge});
        QCOMPARE(builder.edges(), "next:0<merge*1 merge:0>next*1");
    }
};

KERNELSCOPE_TEST(DiagramTest)

} // namespace kernelscope

#include "diagram_test.moc"
