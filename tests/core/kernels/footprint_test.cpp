#include "core/kernels/footprint.h"
#include "tests/support/messages.h"
#include "tests/support/model_builder.h"
#include "tests/support/random_calls.h"
#include "tests/support/registry.h"

using namespace kernelscope;
using namespace kernelscope::testing;

class FootprintTest : public QObject {
    Q_OBJECT

    Bench cpu_;

    static kernel::Footprints footprintsOf(const KernelCall& call) {
        std::vector<TensorSpec> specs(call.inputs.size());
        std::ranges::transform(call.inputs, specs.begin(), &Tensor::spec);
        return {call.kernel, specs, [&](int input) { return call.inputs[input]; }};
    }

    static kernel::Mask maskOf(const std::vector<kernel::Reads>& footprint, int input,
                               int64_t size) {
        kernel::Mask mask(size);
        for (const kernel::Reads& reads : footprint) {
            for (const int64_t index : reads.indices) {
                if (reads.input == input && index >= 0) {
                    mask.at(index) = 1;
                }
            }
        }
        return mask;
    }

    static void addKernelRows() {
        QTest::addColumn<QString>("kernel");
        for (const std::string& name : RandomCalls::kernelNames()) {
            QTest::newRow(name.c_str()) << QString::fromStdString(name);
        }
    }

private slots:
    void nothingOutsideTheFootprintChangesAnElement_data() { addKernelRows(); }

    void nothingOutsideTheFootprintChangesAnElement() {
        const QFETCH(QString, kernel);
        RandomCalls random(2);
        for (int round = 0; round < 25; ++round) {
            const KernelCall call = random.call(kernel.toStdString());
            const Tensor before = call.runOn(*cpu_.backend);
            const int64_t element = random.between(0, before.count() - 1);
            const std::vector<kernel::Reads> footprint = footprintsOf(call).of(element);

            KernelCall changed = call;
            for (int input = 0; input < std::ssize(call.inputs); ++input) {
                const Tensor& original = call.inputs[input];
                const kernel::Mask read = maskOf(footprint, input, original.count());
                std::vector<double> values = original.toDoubles();
                // Zero is a valid index, and one a valid divisor.
                const double otherInteger = kernel == "Binary" ? 1 : 0;
                for (size_t index = 0; index < values.size(); ++index) {
                    values[index] = read[index] != 0            ? values[index]
                                    : isFloat(original.dtype()) ? 77
                                                                : otherInteger;
                }
                changed.inputs[input] = Tensor::fromDoubles(original.spec(), values);
            }
            QVERIFY2(changed.runOn(*cpu_.backend).text(element) == before.text(element),
                     call.describe().c_str());
        }
    }

    void aMaskIsTheUnionOfItsElementsFootprints_data() { addKernelRows(); }

    void aMaskIsTheUnionOfItsElementsFootprints() {
        const QFETCH(QString, kernel);
        RandomCalls random(3);
        for (int round = 0; round < 10; ++round) {
            const KernelCall call = random.call(kernel.toStdString());
            const kernel::Footprints footprints = footprintsOf(call);
            kernel::Mask output(call.runOn(*cpu_.backend).count());
            std::vector<kernel::Reads> all;
            for (int pick = 0; pick < 4; ++pick) {
                const int64_t element = random.between(0, std::ssize(output) - 1);
                output[element] = 1;
                std::ranges::copy(footprints.of(element), std::back_inserter(all));
            }
            for (int input = 0; input < std::ssize(call.inputs); ++input) {
                kernel::Mask marks(call.inputs[input].count());
                footprints.mark(output, input, marks);
                QVERIFY2(marks == maskOf(all, input, std::ssize(marks)), call.describe().c_str());
            }
        }
    }

    void productsInDoublesAgreeWithOneDnn() {
        // Doubles are multiplied tap by tap, so this holds the taps against another's arithmetic.
        RandomCalls random(4);
        for (const char* kernel : {"Conv", "DepthwiseConv", "ConvTranspose", "MatMul"}) {
            for (int round = 0; round < 10; ++round) {
                const KernelCall call = random.call(kernel);
                KernelCall wide = call;
                for (Tensor& input : wide.inputs) {
                    input = input.converted(DType::Float64);
                }
                QCOMPARE(difference(call.runOn(*cpu_.backend),
                                    wide.runOn(*cpu_.backend).converted(DType::Float32), 1e-4),
                         "");
            }
        }
    }
};

KERNELSCOPE_TEST(FootprintTest)

#include "footprint_test.moc"
