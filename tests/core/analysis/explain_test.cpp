#include "core/analysis/non_finite.h"
#include "tests/support/messages.h"
#include "tests/support/model_builder.h"
#include "tests/support/registry.h"

using namespace kernelscope;
using namespace kernelscope::testing;

class ExplainTest : public QObject {
    Q_OBJECT

    Bench bench_;

    /// "node: cause", or "none".
    std::string firstNonFinite(const ModelBuilder& builder, const std::vector<double>& x) {
        const ModelPtr model = builder.build();
        const auto run = bench_.start(model, {{"x", floats({std::ssize(x)}, x)}}, "out");
        const std::optional<NonFinite> found = findFirstNonFinite(*run);
        if (!found) {
            return "none";
        }
        return fmt::format("{}[{}]: {}", model->main().nodes[run->trace()[found->step]->node].name,
                           found->element.index, found->cause);
    }

private slots:
    void laysOutAConvolutionAndFollowsItBack() {
        const ModelPtr model =
            ModelBuilder()
                .input("x")
                .node("mirror", "FlipLeftRight", {"x"})
                .constant("filter", floats({1, 2, 1, 1}, {10, -1}))
                .constant("bias", floats({1}, {-30}))
                .node("conv", "_FusedConv2D", {"mirror", "filter", "bias"},
                      {{"strides", Ints{1, 1, 1, 1}},
                       {"padding", std::string("VALID")},
                       {"num_args", int64_t{1}},
                       {"fused_ops", std::vector<std::string>{"BiasAdd", "Relu"}}})
                .build();
        const auto run = bench_.record(model, {{"x", floats({1, 1, 4, 1}, {1, 2, 3, 4})}}, "conv");
        const Element element{stepOf(*run, "conv").outputs[0], 1};

        const Explanation conv = explain(*run, element);
        QVERIFY(conv.sumOfProducts);
        QCOMPARE(conv.summary, "sum of 2 products = 28, + bias −30 = −2, Relu = 0");
        QCOMPARE(conv.operands[0].indices, (Ints{1, 2}));

        const Explanation flip = explain(*run, {conv.operands[0].tensor, 1});
        QCOMPARE(flip.summary, "the mirrored pixel [0, 0, 2, 0] = 3");
        QCOMPARE(explain(*run, {flip.operands[0].tensor, 2}).summary, "the input holds 3");
        QCOMPARE(receptiveField(*run, element).at(0).indices, (Ints{1, 2}));
        QCOMPARE(receptiveField(*run, {element.tensor, 0}).at(0).indices, (Ints{2, 3}));
    }

    void theNanSearchStopsAtTheCause() {
        ModelBuilder builder;
        builder.input("x")
            .node("relu", "Relu", {"x"})
            .node("log", "Log", {"relu"})
            .node("out", "Mul", {"log", "relu"});
        QCOMPARE(firstNonFinite(builder, {1, -1}), "log[1]: Log(0) = −inf");
        QCOMPARE(firstNonFinite(builder, {1, 2, NAN}), "x[2]: the input holds NaN");
        QCOMPARE(firstNonFinite(builder, {1, 2}), "none");
    }

    void aWeightThatHoldsNanIsTheCause() {
        ModelBuilder builder;
        builder.input("x").constant("w", floats({2}, {1, NAN})).node("out", "Mul", {"x", "w"});
        QCOMPARE(firstNonFinite(builder, {1, 2}), "w[1]: the weight holds NaN");
    }

    void aStoredMaskIsNoFindingButWhatGoesWrongBesideItIs() {
        ModelBuilder builder;
        builder.input("x")
            .constant("mask", floats({2}, {-INFINITY, 3e38}))
            .node("masked", "AddV2", {"x", "mask"})
            .node("out", "Softmax", {"masked"});
        QCOMPARE(firstNonFinite(builder, {1, 2}), "none");
        QCOMPARE(firstNonFinite(builder, {1, 3e38}), "masked[1]: Add(3e+38, 3e+38) = inf");
    }
};

KERNELSCOPE_TEST(ExplainTest)

#include "explain_test.moc"
