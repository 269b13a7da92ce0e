#include "core/compare/extract.h"
#include "core/compare/report.h"
#include "core/formats/open_model.h"
#include "core/input/inputs.h"
#include "core/tensor/npz.h"
#include "tests/support/messages.h"
#include "tests/support/model_builder.h"
#include "tests/support/registry.h"
#include "tests/support/scratch_folder.h"

#include <QImage>

namespace kernelscope::testing {

/// The extraction of a node, and the HTML report.
class SharingTest : public QObject {
    Q_OBJECT

    /// The report on one model with two inputs.
    std::string reportOn(const ModelPtr& model, const std::string& fetch, const Tensor& a,
                         const Tensor& b) {
        Backend* backend = bench_.backend.get();
        Comparison comparison({"<u>A", bench_.setup(model, {{"x", a}}, {fetch}), backend},
                              {"B", bench_.setup(model, {{"x", b}}, {fetch}), backend},
                              bench_.orders);
        while (!comparison.finished()) {
            comparison.step();
        }
        return htmlReport(comparison);
    }

    static std::vector<QImage> picturesIn(const std::string& html) {
        static const QRegularExpression picture(
            "<img alt='[^']+' src='data:image/png;base64,([^']*)");
        std::vector<QImage> pictures;
        for (const auto& match : picture.globalMatch(QString::fromStdString(html))) {
            pictures.push_back(
                QImage::fromData(QByteArray::fromBase64(match.captured(1).toLatin1())));
        }
        return pictures;
    }

    /// Runs the extracted model on its inputs, and gives the output if it is the expected one.
    std::vector<double> replay(const std::string& folder, size_t output = 0) {
        const ModelPtr model = openModel(folder);
        const NamedTensor expected = readNpz(folder + "/expected.npz").at(output);
        RunSetup setup = bench_.setup(model, {}, {expected.name});
        setup.feeds = feedsOf(prepareInputs(*model, {{.path = folder + "/inputs.npz"}}));
        const auto values =
            Run(setup, *bench_.backend, bench_.orders).complete().at(0).value.toDoubles();
        return values == expected.value.toDoubles() ? values : std::vector<double>();
    }

    Bench bench_;
    ScratchFolder folder_;
    const Bench::Feeds feeds_{{"x", floats({2}, {3, 4})}};

private slots:
    void extractsInTheFormatThatTheNodeCameFrom() {
        const auto model = ModelBuilder()
                               .input("x")
                               .constant("w", floats({}, {10}))
                               .node("w/read", "Identity", {"w"})
                               .node("parts", "Unpack", {"x"}, {{"num", int64_t{2}}})
                               .node("sum", "AddN", {"parts:1", "w/read", "parts:1", "^parts"})
                               .build();
        for (const std::string format : {"graphdef", "tfjs-graph-model"}) {
            model->format = format;
            const auto run = bench_.record(model, feeds_, "sum");
            const std::string folder = folder_.path(format);
            const Extraction sum = extractStep(*run, stepOf(*run, "sum"), folder);
            QCOMPARE(openModel(sum.modelPath)->format, format);
            QCOMPARE(sum.inputs, std::vector<std::string>{"parts_1"});
            QCOMPARE(replay(folder), std::vector{18.0});
            extractStep(*run, stepOf(*run, "parts"), folder);
            QCOMPARE(replay(folder, 1), std::vector{4.0});
            extractStep(*run, stepOf(*run, "w"), folder);
            QCOMPARE(replay(folder), std::vector{10.0});
        }
    }

    void extractsACallAndANodeInsideIt() {
        const ModelPtr model =
            ModelBuilder()
                .input("x")
                .node("call", "PartitionedCall", {"x"}, {{"f", FunctionName{"f"}}})
                .function("f", {"a"}, {"neg"})
                .node("square", "Square", {"a"})
                .node("neg", "Neg", {"square"})
                .build();
        const auto run = bench_.record(model, feeds_, "call");
        for (const auto& [name, functions] : {std::pair("call", 1), std::pair("neg", 0)}) {
            extractStep(*run, stepOf(*run, name), folder_.path(name));
            QCOMPARE(replay(folder_.path(name)), (std::vector{-9.0, -16.0}));
            QCOMPARE(openModel(folder_.path(name))->functionIds.size(), functions);
        }
    }

    void refusesANodeThatCannotStandAlone() {
        const ModelPtr model =
            ModelBuilder()
                .input("x")
                .constant("no", Tensor::scalar(DType::Bool, 0))
                .constant("shape", ints({0}, {}))
                .node("switch", "Switch", {"x", "no"})
                .node("dead", "Neg", {"switch:1"})
                .node("merge", "Merge", {"dead", "switch"})
                .node("list", "TensorListFromTensor", {"merge", "shape"},
                      {{"element_dtype", DType::Float32}})
                .node("noise", "RandomUniform", {"shape", "^list"}, {{"dtype", DType::Float32}})
                .build();
        const auto run = bench_.record(model, feeds_, "noise");
        const auto extract = [&](const char* name) {
            extractStep(*run, stepOf(*run, name), folder_.path("never"));
        };
        VERIFY_ERROR(extract("x"), "node 'x': .*given");
        VERIFY_ERROR(extract("switch"), "Switch only steers");
        VERIFY_ERROR(extract("merge"), "Merge only steers");
        VERIFY_ERROR(extract("dead"), "not taken");
        VERIFY_ERROR(extract("list"), "handle");
        VERIFY_ERROR(extract("noise"), "no seed");
        QVERIFY(!QFileInfo::exists(QString::fromStdString(folder_.path("never"))));
    }

    void aFedOutputIsNotExpectedOfTheNode() {
        const ModelPtr model = ModelBuilder()
                                   .input("x")
                                   .constant("w", floats({}, {1}))
                                   .node("parts", "Unpack", {"x"}, {{"num", int64_t{2}}})
                                   .node("sum", "AddN", {"parts", "parts:1", "w"})
                                   .build();
        Bench::Feeds feeds = feeds_;
        feeds["parts"] = feeds["w"] = floats({}, {7});
        const auto run = bench_.record(model, feeds, "sum");
        QCOMPARE(extractStep(*run, stepOf(*run, "parts"), folder_.path("fed")).outputs,
                 std::vector<std::string>{"parts:1"});
        VERIFY_ERROR(extractStep(*run, stepOf(*run, "w"), folder_.path("fed")), "given");
    }

    void neverReplacesAModelThatItDidNotMake() {
        const auto run =
            bench_.record(ModelBuilder().input("x").node("y", "Neg", {"x"}).build(), feeds_, "y");
        const std::string path = folder_.write("mine/model.pb", "precious");
        VERIFY_ERROR(extractStep(*run, stepOf(*run, "y"), folder_.path("mine")), "would replace");
        QCOMPARE(readFile(path), "precious");
    }

    void modelTextStaysTextInTheReport() {
        const std::string name = "<script>'{0}\"&";
        const auto model = ModelBuilder().input("x").node(name, "Identity", {"x"}).build();
        model->path = "<u>.pb";
        const std::string html =
            reportOn(model, name, Tensor::fromStrings({}, {"<u>"}), Tensor::fromStrings({}, {"b"}));
        QVERIFY(matches(html, R"(&lt;script&gt;&#39;\{0\}&quot;&amp;)"));
        QVERIFY(!matches(html, "<script|<u>|https?:|href"));
    }

    void picturesShareARangeAndKeepALoneDifference() {
        const ModelPtr model = ModelBuilder().input("x").build();
        const auto plane = [](float level, float peak) {
            Tensor tensor = Tensor::zeros({DType::Float32, {1, 1000, 700, 2}});
            std::ranges::fill(tensor.writable<float>(), level);
            tensor.writable<float>().back() = peak;
            return tensor;
        };
        const std::vector<QImage> pictures =
            picturesIn(reportOn(model, "x", plane(1, 1), plane(2, 9)));
        QCOMPARE(pictures.size(), 3);
        QCOMPARE(pictures[2].size(), QSize(320, 320));
        QVERIFY(pictures[0].pixel(0, 0) != pictures[1].pixel(0, 0));
        QVERIFY(pictures[2].pixel(319, 319) != pictures[2].pixel(318, 319));
    }

    void reportsOnTensorsOfEveryForm() {
        const ModelPtr model = ModelBuilder().input("x").build();
        VERIFY_MATCHES(reportOn(model, "x", floats({1}, {1}), floats({2}, {1, 2})),
                       "B is float32 2");
        QCOMPARE(picturesIn(reportOn(model, "x", floats({0}, {}), floats({0}, {}))).size(), 0);
        for (const Shape& shape : {Shape(), Shape{5}, Shape{1, 2, 2, 3}, Shape{2, 2, 2, 2, 2}}) {
            const Tensor nans = floats(shape, std::vector<double>(shape.count(), NAN));
            const std::string html = reportOn(model, "x", Tensor::zeros(nans.spec()), nans);
            QCOMPARE(picturesIn(html).size(), 3);
            QVERIFY(!matches(html, "[':, ]-?(nan|inf)[%', ]"));
        }
    }

    void theReportOfALongModelIsSmall() {
        ModelBuilder builder;
        builder.input("x").node("0", "Neg", {"x"});
        for (int index = 1; index <= 5000; ++index) {
            builder.node(std::to_string(index), "Neg", {std::to_string(index - 1)});
        }
        const std::string html =
            reportOn(builder.build(), "5000", floats({}, {1}), floats({}, {2}));
        VERIFY_MATCHES(html, "40 of 5,002");
        QVERIFY(html.size() < 100'000);
    }
};

KERNELSCOPE_TEST(SharingTest)

} // namespace kernelscope::testing

#include "sharing_test.moc"
