#include "core/tensor/tensor.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"

using namespace kernelscope;
using namespace kernelscope::testing;

using Doubles = std::vector<double>;

class TensorTest : public QObject {
    Q_OBJECT

    static Doubles storedAs(DType dtype, const Doubles& values) {
        const Tensor tensor = Tensor::fromDoubles({dtype, {std::ssize(values)}}, values);
        return Tensor::decode(tensor.spec(), tensor.encode()).toDoubles();
    }

private slots:
    void halvesRoundToEven() {
        QCOMPARE(storedAs(DType::Float16, {2049, 2051, 65519, 65520, -1e-8, 0x1.8p-24}),
                 (Doubles{2048, 2052, 65504, INFINITY, 0, 0x1p-23}));
        QCOMPARE(storedAs(DType::BFloat16, {257, 259}), (Doubles{256, 260}));
    }

    void integersTruncateAndWrap() {
        QCOMPARE(storedAs(DType::Int8, {1.9, -1.9, 200}), (Doubles{1, -1, -56}));
        QCOMPARE(storedAs(DType::UInt8, {-1, 256}), (Doubles{255, 0}));
        QCOMPARE(storedAs(DType::Bool, {0, 0.5, -3}), (Doubles{0, 1, 1}));
    }

    void limitsAreCheckedBeforeAllocating() {
        VERIFY_ERROR(Tensor::zeros({DType::Float32, {int64_t{1} << 32, int64_t{1} << 32}}),
                     "too large");
        VERIFY_ERROR(Tensor::zeros({DType::Float64, {1'000'000'000}}), "4 GiB");
        VERIFY_ERROR(Tensor::zeros({DType::Float32, {-4, -18}}), "negative");
    }

    void shapesBroadcastAsInNumPy() {
        QCOMPARE(toString(broadcast({2, 1, 0}, {3, 1})), "[2, 3, 0]");
        VERIFY_ERROR(broadcast({2, 3}, {2}), "cannot be broadcast");
    }
};

KERNELSCOPE_TEST(TensorTest)

#include "tensor_test.moc"
