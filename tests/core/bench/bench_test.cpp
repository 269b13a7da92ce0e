#include "core/bench/bench_ops.h"
#include "core/bench/bench_run.h"
#include "gpu/gl_backend.h"
#include "tests/support/model_builder.h"
#include "tests/support/registry.h"

#include <QTest>

namespace kernelscope {
namespace {

using testing::floats;
using Doubles = std::vector<double>;

const BenchOp& opNamed(const std::string& name) {
    return *std::ranges::find(benchOps(), name, &BenchOp::name);
}

Doubles onCpu(const std::string& op, const BenchValues& values, const Tensor& picture) {
    return runOnBench(benchSetup(opNamed(op), values, picture), BenchVersion::Cpu,
                      *makeCpuBackend(), nullptr)
        .output.toDoubles();
}

Tensor texture(int64_t channels) {
    const Shape shape{1, 16, 16, channels};
    Doubles values(shape.count());
    for (size_t index = 0; index < values.size(); ++index) {
        values[index] = static_cast<double>(index * 37 % 101 + 1) / 101;
    }
    return floats(shape, values);
}

} // namespace

class BenchTest : public QObject {
    Q_OBJECT

private slots:
    void everyOpRunsAndTheVersionsAgree() {
        const auto cpu = makeCpuBackend();
        const auto gl = makeHeadlessGlBackend();
        for (const BenchOp& op : benchOps()) {
            QVERIFY2(!op.summary().empty(), op.name.c_str());
            for (const int64_t channels : {1, 3, 4}) {
                const RunSetup setup = benchSetup(op, {}, texture(channels));
                const Tensor expected = runOnBench(setup, BenchVersion::Cpu, *cpu, nullptr).output;
                for (const BenchVersion version : {BenchVersion::Packed, BenchVersion::Unpacked}) {
                    const BenchResult result = runOnBench(setup, version, *gl, &expected);
                    QVERIFY2(result.difference.error < 1e-4, op.name.c_str());
                }
            }
        }
    }

    void attributesDecideTheResult() {
        const Tensor square = floats({1, 2, 2, 1}, {1, 2, 3, 4});
        QCOMPARE(onCpu("AddN", {{"Inputs", 3}}, square), Doubles({4, 5, 10, 11}));
        QCOMPARE(onCpu("MaxPool", {{"Window", 2}}, square), Doubles({4}));
        QCOMPARE(onCpu("Sum", {{"Along", 1}}, square), Doubles({3, 7}));
        QCOMPARE(onCpu("ImageProjectiveTransformV2", {{"Degrees", 90}, {"Sampling", 1}}, square),
                 Doubles({2, 4, 1, 3}));
        QVERIFY_THROWS_EXCEPTION(Error, onCpu("AddN", {{"Inputs", 0}}, square));
    }

    void aFilterKeepsTheChannelsApart() {
        const Tensor pixel = floats({1, 1, 1, 3}, {1, 2, 3});
        QCOMPARE(onCpu("Conv2D", {}, pixel), Doubles({5, 10, 15}));
        QCOMPARE(onCpu("DepthwiseConv2dNative", {}, pixel), Doubles({5, 10, 15}));
    }

    void eachVersionRunsItsOwnWay() {
        const auto gl = makeHeadlessGlBackend();
        RunSetup setup = benchSetup(opNamed("Mul"), {}, floats({1, 1, 1, 4}, {1, 2, 3, 300}));
        setup.shaders["Binary"] = "Result compute(int index) { return Result(7); }";
        const Tensor expected = floats({1, 1, 1, 4}, {300, 600, 900, 90000});
        const auto run = [&](BenchVersion version) {
            return runOnBench(setup, version, *gl, &expected);
        };

        const BenchResult packed = run(BenchVersion::Packed);
        QCOMPARE(packed.difference.error, 0);
        QVERIFY(packed.shaders.front()->packed);
        QVERIFY(packed.compileMilliseconds > 0);
        QCOMPARE(run(BenchVersion::Packed).compileMilliseconds, 0);
        QVERIFY(!run(BenchVersion::Unpacked).shaders.front()->packed);
        QCOMPARE(run(BenchVersion::HalfPrecision).difference.kind, Difference::Kind::Overflow);
        QCOMPARE(run(BenchVersion::Edited).output.toDoubles(), Doubles({7, 7, 7, 7}));
    }
};

KERNELSCOPE_TEST(BenchTest)

} // namespace kernelscope

#include "bench_test.moc"
