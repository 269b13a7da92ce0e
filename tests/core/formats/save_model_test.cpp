#include "core/formats/open_model.h"
#include "core/formats/save_model.h"
#include "tests/support/messages.h"
#include "tests/support/model_builder.h"
#include "tests/support/registry.h"
#include "tests/support/scratch_folder.h"

namespace kernelscope::testing {
namespace {

std::string textOf(const Tensor& tensor) {
    std::string text = toLabel(tensor.spec());
    for (int64_t index = 0; index < tensor.count(); ++index) {
        text += " " + tensor.text(index);
    }
    return text;
}

/// Everything that the main graph states, apart from the dtypes that constants repeat.
std::string textOf(const Model& model) {
    std::string text;
    for (const Node& node : model.main().nodes) {
        text += fmt::format("\n{} = {} {}", node.name, node.op,
                            node.constant ? textOf(node.constant->value()) : "");
        for (const TensorRef input : node.inputs) {
            text += " " + model.main().nameOf(input);
        }
        for (const NodeId control : node.controlInputs) {
            text += " ^" + model.main().nodes[control].name;
        }
        for (const auto& [name, value] : node.attributes) {
            text += name == "dtype" && node.constant
                        ? ""
                        : fmt::format(" {}/{}={}", name, value.index(), toString(value));
        }
    }
    return text;
}

} // namespace

class SaveModelTest : public QObject {
    Q_OBJECT

    ModelPtr reopened(const ModelPtr& model, const std::string& name) {
        saveModel(*model, folder_.path(name));
        return openModel(folder_.path(name));
    }

    ScratchFolder folder_;
    const std::vector<std::string> names_{"model.pb", "model.pbtxt", "model.json"};

private slots:
    void keepsEveryKindOfAttributeAndConstant() {
        const auto tensor = std::make_shared<const Constant>(ints({2}, {1, -2}));
        ModelBuilder builder;
        builder.node("naïve \"x\"", "Custom", {},
                     {{"empty", {}},
                      {"b", false},
                      {"i", int64_t{1} << 60},
                      {"f", -INFINITY},
                      {"s", std::string("\0\xff", 2)},
                      {"type", DType::Float16},
                      {"shape", DeclaredShape({-1, 0, 3})},
                      {"unknown", DeclaredShape()},
                      {"tensor", tensor},
                      {"func", FunctionName{"f"}},
                      {"bs", std::vector{true, false}},
                      {"is", Ints{0, -1}},
                      {"fs", std::vector{0.1F}},
                      {"ss", std::vector<std::string>{"", "a"}},
                      {"types", std::vector{DType::Bool}},
                      {"shapes", std::vector<DeclaredShape>{Shape(), std::nullopt}},
                      {"tensors", std::vector{tensor}},
                      {"funcs", std::vector<FunctionName>{{"f"}}}});
        for (auto dtype = DType::Bool; dtype < DType::String;
             dtype = DType(static_cast<int>(dtype) + 1)) {
            builder.constant(std::string(toString(dtype)),
                             ints({1, 3}, {0, 1, 100}).converted(dtype));
        }
        const ModelPtr model = builder.constant("text", Tensor::fromStrings({2}, {"", "é"}))
                                   .constant("none", floats({0, 2}, {}))
                                   .constant("long", floats({40}, std::vector(40, 0.1)))
                                   .node("y", "Custom", {"naïve \"x\":2", "text", "^none"})
                                   .build();
        for (const std::string& name : names_) {
            QCOMPARE(textOf(*reopened(model, name)), textOf(*model));
        }
    }

    void keepsFunctionsWhoseConstantsShareAName() {
        const ModelPtr model =
            ModelBuilder()
                .input("x")
                .constant("k", ints({}, {10}))
                .node("call", "PartitionedCall", {"x"},
                      {{"f", FunctionName{"outer"}}, {"Tout", std::vector{DType::Int32}}})
                .node("y", "AddV2", {"call", "k"})
                .function("outer", {"a"}, {"sum"})
                .node("best", "inner", {"a"})
                .node("sum", "AddV2", {"best", "best:1"})
                .function("inner", {"a"}, {"top:1", "top"})
                .constant("k", ints({}, {1}))
                .node("top", "TopKV2", {"a", "k"})
                .function("unused", {"a"}, {"a"})
                .build();
        for (const std::string& name : names_) {
            const ModelPtr copy = reopened(model, name);
            QCOMPARE(Bench().compute(copy, {{"x", ints({3}, {3, 4, 500})}}, "y"),
                     std::vector{512.0});
            QCOMPARE(copy->findFunction("unused"), noGraph);
        }
        // TensorFlow, unlike our reader, insists on each output's own name and type.
        VERIFY_MATCHES(readFile(folder_.path("model.pbtxt")),
                       "(?s)result_0.\\s+type: DT_INT32.*sum:z:0.*top:indices:0");
    }

    void keepsTheSignatureForTfjs() {
        const auto model =
            ModelBuilder().input("x").node("y", "Neg", {"x"}).node("z", "Abs", {"y"}).build();
        model->outputs = {{.name = "y", .tensor = {1}, .signatureKey = "score"}};
        const ModelPtr copy = reopened(model, "model.json");
        QCOMPARE(copy->outputs.size(), 1);
        QCOMPARE(copy->resolve("score"), TensorRef{1});
    }

    void keepsTheInitializerForTfjs() {
        const auto model = ModelBuilder()
                               .input("table")
                               .node("size", "LookupTableSizeV2", {"table"})
                               .function("start", {}, {"t"})
                               .constant("keys", ints({3}, {4, 5, 6}))
                               .node("t", "HashTableV2", {},
                                     {{"key_dtype", DType::Int32}, {"value_dtype", DType::Int32}})
                               .node("fill", "LookupTableImportV2", {"t", "keys", "keys"})
                               .build();
        model->initializer = 1;
        model->inputs.clear();
        model->graphs[mainGraph].arguments = {0};
        QCOMPARE(Bench().compute(reopened(model, "model.json"), {}, "size"), std::vector{3.0});
        VERIFY_ERROR(saveModel(*model, folder_.path("model.pb")), "cannot hold .* initializer");
    }

    void anOldGraphsUnknownShapeStaysUnknown() {
        const ModelPtr model = modelFromText(R"(versions { producer: 12 }
            node { name: 'x' op: 'Placeholder' attr { key: 'shape' value { shape {} } } })");
        QVERIFY(!reopened(model, "model.pb")->inputs.at(0).shape);
    }

    void aFilledConstantStaysSmall() {
        const ModelPtr model = modelFromText(R"(node { name: 'c' op: 'Const' attr { key: 'value'
            value { tensor { dtype: DT_FLOAT tensor_shape { dim { size: 9999 } } float_val: 2 } } } })");
        QCOMPARE(reopened(model, "model.pb")->main().nodes[0].constant->value().number(9998), 2);
        QVERIFY(readFile(folder_.path("model.pb")).size() < 100);
    }

    void refusesWhatWouldNotBeTheSameModel() {
        const ModelPtr wide =
            ModelBuilder().constant("c", Tensor::scalar(DType::Int64, 1e12)).build();
        VERIFY_ERROR(saveModel(*wide, folder_.path("wide.json")), "'c' does not fit");
        VERIFY_ERROR(saveModel(*wide, folder_.path("wide.onnx")), "wide.onnx: .*saved as");
        const ModelPtr broken = modelFromText("node { name: 'y' op: 'Neg' input: 'x' }");
        VERIFY_ERROR(saveModel(*broken, folder_.path("broken.pb")), "'x' is not in the graph");
    }
};

KERNELSCOPE_TEST(SaveModelTest)

} // namespace kernelscope::testing

#include "save_model_test.moc"
