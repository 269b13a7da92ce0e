#include "core/input/inputs.h"

#include "core/formats/open_model.h"
#include "core/tensor/npy.h"
#include "core/tensor/npz.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/scratch_folder.h"

namespace kernelscope::testing {
namespace {

ModelPtr twoBranches() {
    return modelFromText(R"(
        node { name: 'image' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } }
               attr { key: 'shape' value { shape {
                   dim { size: -1 } dim { size: -1 } dim { size: -1 } dim { size: 3 } } } } }
        node { name: 'ids' op: 'Placeholder' attr { key: 'dtype' value { type: DT_INT32 } }
               attr { key: 'shape' value { shape { dim { size: -1 } dim { size: 2 } } } } }
        node { name: 'optional' op: 'PlaceholderWithDefault' input: 'ids' }
        node { name: 'dark' op: 'Neg' input: 'image' }
        node { name: 'minus' op: 'Neg' input: 'optional' })");
}

Tensor fit(const Tensor& array, DType dtype, const Shape& shape) {
    const ScratchFolder folder;
    return prepareInput({"x", {0}, dtype, shape}, {.path = folder.write("a.npy", encodeNpy(array))})
        .value;
}

Tensor doubles(const std::vector<double>& values) {
    return Tensor::fromDoubles({DType::Float64, {std::ssize(values)}}, values);
}

} // namespace

class InputsTest : public QObject {
    Q_OBJECT

private slots:
    void fillsInThePhotoOrNoise() {
        const auto inputs = prepareInputs(*twoBranches(), {});
        QCOMPARE(inputs.size(), 2);
        QCOMPARE(inputs[0].description, "coffee.jpg · 0…1");
        QCOMPARE(inputs[0].value.shape().sizes(), (Ints{1, 256, 256, 3}));
        QCOMPARE(inputs[1].description, "seeded noise");
        QCOMPARE(inputs[1].value.spec(), (TensorSpec{DType::Int32, {1, 2}}));
        QVERIFY(inputs[0].filledIn && inputs[1].filledIn);
    }

    void noiseFollowsTheSeedAndTheName() {
        const auto noise = [](const std::string& name, uint64_t seed) {
            return prepareInput({name, {0}, DType::Float32, Shape{8}}, {}, seed).value.toDoubles();
        };
        QCOMPARE(noise("a", 1), noise("a", 1));
        QVERIFY(noise("a", 1) != noise("a", 2));
        QVERIFY(noise("a", 1) != noise("b", 1));
    }

    void fillsOnlyWhatTheFetchesNeed() {
        const ModelPtr model = twoBranches();
        const auto inputs = prepareInputs(*model, {}, {model->resolve("minus")});
        QCOMPARE(inputs.size(), 1);
        QCOMPARE(inputs[0].name, "ids");
    }

    void feedsATensorInsideTheGraph() {
        const ScratchFolder folder;
        const ModelPtr model = twoBranches();
        const std::string path = folder.write("a.npy", encodeNpy(doubles({1, 2})));
        const auto inputs = prepareInputs(*model, {{"minus", path}}, {model->resolve("minus")});
        QCOMPARE(inputs.size(), 1);
        QCOMPARE(inputs[0].value.spec(), (TensorSpec{DType::Int32, {1, 2}}));
    }

    void aShapeFixesFreeDimensions() {
        const ModelPtr model = twoBranches();
        const auto inputs = prepareInputs(*model, {{.name = "image", .shape = Shape{2, 8, 6, 3}},
                                                   {"image:0", ":/samples/coffee.jpg"}});
        QCOMPARE(inputs[0].value.shape().sizes(), (Ints{2, 8, 6, 3}));
        QVERIFY(!inputs[0].filledIn);
        VERIFY_ERROR(prepareInputs(*model, {{.name = "ids", .shape = Shape{1, 3}}}),
                     "'ids' has shape .* cannot be fixed");
    }

    void anArchiveIsKeyedByInputName() {
        const ScratchFolder folder;
        const ModelPtr model = twoBranches();
        const std::string path = folder.path("in.npz");
        writeNpz(path, {{"optional", doubles({3, 4})}, {"ids:0", doubles({1, 2})}});
        const auto inputs = prepareInputs(*model, {{.path = path}}, {model->resolve("minus")});
        QCOMPARE(inputs.size(), 2);
        QCOMPARE(inputs[0].value.toInts(), (Ints{1, 2}));
        QCOMPARE(inputs[1].value.toInts(), (Ints{3, 4}));
        QVERIFY(isInputFile(path));
        VERIFY_ERROR(prepareInputs(*model, {{"", path}, {"ids", path}}), "'ids' is given twice");
    }

    void anUnreadPlaceholderNeedsNoTellingApart() {
        const ModelPtr model = modelFromText(R"(
            node { name: 'unread' op: 'Placeholder' }  node { name: 'x' op: 'Placeholder' }
            node { name: 'y' op: 'Neg' input: 'x' })");
        const auto inputs =
            prepareInputs(*model, {{"", ":/samples/coffee.jpg"}}, {model->resolve("y")});
        QCOMPARE(inputs.size(), 1);
        QCOMPARE(inputs[0].name, "x");
    }

    void refusesAnUnclearName() {
        const std::string photo = ":/samples/coffee.jpg";
        VERIFY_ERROR(prepareInputs(*twoBranches(), {{"", photo}}), "which input.*'image', 'ids'");
        VERIFY_ERROR(prepareInputs(*twoBranches(), {{"img", photo}}), "no input .*'img'.*'image'");
    }

    void convertsArraysOnlyWithoutLoss() {
        QCOMPARE(fit(doubles({0.1}), DType::Float32, {1}).number(0), double{0.1F});
        QCOMPARE(fit(doubles({-3, 4}), DType::Int8, {1, 2}).toInts(), (Ints{-3, 4}));
        VERIFY_ERROR(fit(doubles({1, 0.5}), DType::Int32, {2}), R"(a.npy: .*int32.*0.5 at \[1\])");
        VERIFY_ERROR(fit(doubles({-1}), DType::UInt64, {1}), "would be lost");
        VERIFY_ERROR(fit(doubles({2}), DType::Bool, {1}), "would be lost");
        VERIFY_ERROR(fit(doubles({1e6}), DType::Float16, {1}), "would be lost");
        VERIFY_ERROR(fit(doubles({1}), DType::String, {1}), "needs string values");
        VERIFY_ERROR(
            fit(Tensor::zeros({DType::Float32, {1, 3, 4, 6}}), DType::Float32, {1, 4, 6, 3}),
            "needs shape .*NCHW");
    }
};

KERNELSCOPE_TEST(InputsTest)

} // namespace kernelscope::testing

#include "inputs_test.moc"
