#include "core/compare/side_spec.h"
#include "gpu/gl_backend.h"
#include "tests/support/messages.h"
#include "tests/support/model_builder.h"
#include "tests/support/random_calls.h"
#include "tests/support/registry.h"

using namespace kernelscope;
using namespace kernelscope::testing;

class ComparisonTest : public QObject {
    Q_OBJECT

    Bench cpu_;
    Bench gl_{makeHeadlessGlBackend()};
    Bench::Feeds feeds_{{"x", RandomCalls(1).tensor({1, 6, 8, 4})}};

    /// Six blocks of convolution and Tanh, with a flip after the third. Names start with `prefix`.
    static ModelPtr network(const std::string& prefix = "", int blockWithChangedWeight = -1) {
        RandomCalls random(2);
        ModelBuilder builder;
        builder.input("x");
        std::string last = "x";
        for (int block = 0; block < 6; ++block) {
            const std::string name = fmt::format("{}block{}/", prefix, block);
            Tensor filter = random.tensor({1, 1, 4, 4});
            filter.writable<float>()[5] += block == blockWithChangedWeight ? 0.5F : 0.0F;
            builder.constant(name + "filter", filter)
                .node(name + "conv", "Conv2D", {last, name + "filter"},
                      {{"strides", Ints{1, 1, 1, 1}}, {"padding", std::string("SAME")}})
                .node(name + "act", block == 2 ? "FlipLeftRight" : "Tanh", {name + "conv"});
            last = name + "act";
        }
        return builder.node("out", "Identity", {last}).build();
    }

    Side side(const std::string& spec, const ModelPtr& model) {
        const SideSpec parsed = parseSideSpec(spec, {});
        Bench& bench = parsed.source == SideSpec::Source::Cpu ? cpu_ : gl_;
        return makeSide(parsed, bench.setup(model, feeds_, {"out"}), bench.backend.get());
    }

    std::unique_ptr<Comparison> compare(const Side& a, const Side& b) {
        auto comparison = std::make_unique<Comparison>(a, b, cpu_.orders);
        while (!comparison->finished()) {
            comparison->step();
        }
        return comparison;
    }

    /// The nodes whose own error is past the tolerance.
    static std::string blamed(const Comparison& comparison) {
        std::string names;
        for (const NodeComparison& node : comparison.nodes()) {
            names += node.own.error > comparison.tolerance() ? node.name + " " : "";
        }
        return names;
    }

    RecordedTensors recordingOf(const ModelPtr& model) {
        RunSetup setup = cpu_.setup(model, feeds_, {"out"});
        setup.fetchAll = true;
        RecordedTensors tensors(feeds_);
        for (const Fetched& fetched : Run(setup, *cpu_.backend, cpu_.orders).complete()) {
            tensors[model->main().nameOf(fetched.tensor)] = fetched.value;
        }
        return tensors;
    }

    static Side recorded(const ModelPtr& model, RecordedTensors tensors) {
        return {
            "recording", {model}, nullptr, std::make_shared<RecordedTensors>(std::move(tensors))};
    }

private slots:
    void backendsAgreeWithinATinyHistoryBudget() {
        const ModelPtr model = network();
        const auto comparison =
            compare(side("cpu,HISTORY_BUDGET_MB=0", model), side("gl,HISTORY_BUDGET_MB=0", model));
        QVERIFY(comparison->verdict().agree);
        QCOMPARE(blamed(*comparison), "");
        QCOMPARE(comparison->nodes().size(), 14);
        QCOMPARE(comparison->run(SideId::B)->historyBytes(), feeds_.at("x").spec().bytes());
        QCOMPARE(difference(comparison->tensor(comparison->nodes()[3], SideId::B),
                            comparison->tensor(comparison->nodes()[3], SideId::A), 1e-4),
                 "");
    }

    void blamesOnlyAFlipThatIsOffByOneColumn() {
        const ModelPtr model = network();
        Side faulty = side("gl", model);
        faulty.setup.shaders["FlipLeftRight"] =
            QString::fromStdString(builtInShaderBody("FlipLeftRight"))
                .replace("(width - 1 - x)", "max(width - 2 - x, 0)")
                .toStdString();
        // The two sides share a backend.
        const auto comparison = compare(side("gl", model), faulty);
        QCOMPARE(blamed(*comparison), "block2/act ");
        QVERIFY(!comparison->verdict().agree);
        VERIFY_MATCHES(comparison->verdict().sentence,
                       "^'block2/act' \\(FlipLeftRight\\) is to blame: its values differ");
    }

    void blamesAnOverflowInHalfPrecision() {
        const ModelPtr model = ModelBuilder()
                                   .input("x")
                                   .constant("big", floats({1, 1}, {300}))
                                   .node("product", "MatMul", {"big", "big"})
                                   .node("out", "Mul", {"x", "product"})
                                   .build();
        const auto comparison =
            compare(side("cpu", model), side("gl,WEBGL_FORCE_F16_TEXTURES=true", model));
        VERIFY_MATCHES(comparison->verdict().sentence,
                       "^'product' \\(MatMul\\) is to blame: it overflows");
        QCOMPARE(comparison->side(SideId::B).label, "OpenGL, half precision");
    }

    void earlierRoundingDoesNotHideAnOverflow() {
        const ModelPtr model = ModelBuilder()
                                   .input("x")
                                   .constant("offset", floats({}, {512}))
                                   .node("up", "AddV2", {"x", "offset"})
                                   .node("down", "Sub", {"up", "offset"})
                                   .node("square", "Square", {"up"})
                                   .node("out", "Mul", {"down", "square"})
                                   .build();
        const auto comparison =
            compare(side("cpu", model), side("gl,WEBGL_FORCE_F16_TEXTURES=true", model));
        VERIFY_MATCHES(comparison->verdict().sentence,
                       "^'down'.*later, 'square' does worse: it overflows");
    }

    void blamesAChangedWeightUnderAnyNames() {
        for (const std::string prefix : {"", "renamed/"}) {
            const auto comparison =
                compare(side("cpu", network()), side("cpu", network(prefix, 3)));
            QCOMPARE(blamed(*comparison), prefix + "block3/filter ");
            QVERIFY(comparison->unmatched(SideId::A).empty());
        }
    }

    void listsNodesWithNoPartner() {
        const ModelPtr longer = ModelBuilder()
                                    .input("x")
                                    .node("extra", "Identity", {"x"})
                                    .node("out", "Neg", {"extra"})
                                    .build();
        const ModelPtr shorter = ModelBuilder().input("x").node("out", "Neg", {"x"}).build();
        const auto comparison = compare(side("cpu", shorter), side("cpu", longer));
        QCOMPARE(comparison->unmatched(SideId::B), std::vector<std::string>{"extra"});
        QCOMPARE(comparison->verdict().sentence, "They agree: the outputs are identical.");
    }

    void blamesAWrongTensorInARecordingOnEitherSide() {
        const ModelPtr model = network();
        RecordedTensors tensors = recordingOf(model);
        tensors["block3/conv"] = tensors["block1/conv"];
        tensors.erase("block1/act");
        tensors["stranger"] = floats({}, {1});
        Side run = side("gl", model);
        run.setup.feeds.clear();
        for (const auto& comparison :
             {compare(recorded(model, tensors), run), compare(run, recorded(model, tensors))}) {
            QCOMPARE(comparison->nodes().at(comparison->verdict().culprit.value()).name,
                     "block3/conv");
            QCOMPARE(comparison->unmatched(SideId::A).size() +
                         comparison->unmatched(SideId::B).size(),
                     1);
        }
        VERIFY_ERROR(compare(side("cpu", model), recorded(model, {{"stranger", Tensor()}})),
                     "no tensor in common");
    }

    void doesNotBlameANodeForWhatTheRecordingLacks() {
        const ModelPtr model = network();
        RecordedTensors tensors = recordingOf(model);
        tensors.erase("block3/conv");
        tensors["block3/act"] = tensors["block1/act"];
        const auto sentence = [&] {
            return compare(side("cpu", model), recorded(model, tensors))->verdict().sentence;
        };
        VERIFY_MATCHES(sentence(), "^'block3/act'.* first to differ.*lacks 'block3/conv'");
        tensors.erase("x");
        VERIFY_MATCHES(sentence(), "first to differ.*lacks the input 'x'");
    }

    void aTieBrokenAnotherWayIsNoFault() {
        const ModelPtr model = ModelBuilder()
                                   .constant("x", Tensor())
                                   .constant("values", floats({3}, {7, 1, 7}))
                                   .constant("axis", ints({}, {0}))
                                   .node("out", "ArgMax", {"values", "axis"})
                                   .build();
        QCOMPARE(blamed(*compare(side("cpu", model), recorded(model, {{"out", ints({}, {2})}}))),
                 "");
        QCOMPARE(blamed(*compare(side("cpu", model), recorded(model, {{"out", ints({}, {1})}}))),
                 "out ");
    }

    void smallErrorsThatBuildUpBlameNoNode() {
        const ModelPtr model = ModelBuilder()
                                   .input("x")
                                   .constant("offset", floats({}, {512}))
                                   .node("up", "AddV2", {"x", "offset"})
                                   .node("out", "Sub", {"up", "offset"})
                                   .build();
        const auto comparison =
            compare(side("cpu", model), side("gl,WEBGL_FORCE_F16_TEXTURES=true", model));
        // Rounding the inputs of the subtraction is that node's own error.
        QCOMPARE(blamed(*comparison), "out ");

        RecordedTensors drifted = recordingOf(model);
        for (const char* name : {"up", "out"}) {
            std::vector<double> values = drifted[name].toDoubles();
            values[0] += 0.25;
            drifted[name] = floats(drifted[name].shape(), values);
        }
        const Verdict verdict = compare(side("cpu", model), recorded(model, drifted))->verdict();
        QVERIFY(!verdict.agree && !verdict.culprit);
        VERIFY_MATCHES(verdict.sentence, "builds up most in 'out' and 'up'");
    }

    void onlyANanOnOneSideIsADifference() {
        const Tensor base = floats({3}, {NAN, INFINITY, 4});
        QCOMPARE(differenceOf(base, floats({3}, {NAN, INFINITY, 3})).error, 0.25);
        QCOMPARE(differenceOf(base, floats({3}, {0, INFINITY, 4})).kind, Difference::Kind::Nan);
        QCOMPARE(differenceOf(base, floats({3}, {NAN, -INFINITY, 4})).kind,
                 Difference::Kind::Overflow);
        QCOMPARE(differenceOf(base, base.reshaped({1, 3})).kind, Difference::Kind::Shape);
    }

    void measuresSimilarity() {
        const Similarity similarity = similarityOf(floats({2}, {4, 0}), floats({2}, {4, 3}));
        QCOMPARE(similarity.cosine, 0.8);
        QCOMPARE(similarity.psnr, 10 * std::log10(16 / 4.5));
        QCOMPARE(
            differenceTensor(floats({2}, {1, NAN}), floats({2}, {1 + 0x1p-22, NAN}), Metric::Ulps)
                .toDoubles(),
            (std::vector{2.0, 0.0}));
    }
};

KERNELSCOPE_TEST(ComparisonTest)

#include "comparison_test.moc"
