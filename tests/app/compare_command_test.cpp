#include "core/tensor/npy.h"
#include "core/tensor/npz.h"
#include "tests/app/program_caller.h"
#include "tests/support/messages.h"
#include "tests/support/model_builder.h"
#include "tests/support/registry.h"

#include <QJsonArray>

namespace kernelscope::testing {
namespace {

/// y = −(input × weight)², which overflows half precision for an input of 300.
std::string squareOf(const std::string& input, double weight, const std::string& more = "") {
    return fmt::format(R"(
        node {{ name: '{0}' op: 'Placeholder' attr {{ key: 'dtype' value {{ type: DT_FLOAT }} }}
                attr {{ key: 'shape' value {{ shape {{ dim {{ size: 2 }} }} }} }} }}
        node {{ name: 'w' op: 'Const'
                attr {{ key: 'value' value {{ tensor {{ dtype: DT_FLOAT float_val: {1} }} }} }} }}
        node {{ name: 'scaled' op: 'Mul' input: '{0}' input: 'w' }}
        node {{ name: 'square' op: 'Square' input: 'scaled' }}
        node {{ name: 'y' op: 'Neg' input: 'square' }} {2})",
                       input, weight, more);
}

QJsonObject nodeNamed(const QJsonObject& report, const QString& name) {
    for (const QJsonValue node : report["nodes"].toArray()) {
        if (node["name"] == name) {
            return node.toObject();
        }
    }
    return {};
}

} // namespace

class CompareCommandTest : public QObject, ProgramCaller {
    Q_OBJECT

    const QString half_ = " --b gl,WEBGL_FORCE_F16_TEXTURES=true";

private slots:
    void initTestCase() {
        folder_.write("model.pbtxt", squareOf("x", 1));
        folder_.write("changed.pbtxt",
                      squareOf("x", 2, "node { name: 'extra' op: 'Abs' input: 'x' }"));
        folder_.write("renamed.pbtxt", squareOf("image", 1));
        writeNpy(folder_.path("large.npy"), floats({2}, {1, 300}));
        writeNpy(folder_.path("small.npy"), floats({2}, {1, 3}));
    }

    void agreesByDefault() {
        const Outcome outcome = call("compare model.pbtxt");
        QCOMPARE(outcome.status, 0);
        VERIFY_MATCHES(outcome.out, "(?s)A +CPU.*B +OpenGL.*filled in.*Square +square.*They agree");
        VERIFY_MATCHES(call("compare --help").out, R"((?s)MODEL \[MODEL2\].*--input-b.*Examples)");
    }

    void anOverflowIsAFindingInValidJson() {
        const Outcome outcome = call("compare model.pbtxt --input large.npy --json" + half_);
        QCOMPARE(outcome.status, 1);
        const QJsonObject report = outcome.json();
        QCOMPARE(report["agree"], false);
        QCOMPARE(report["culprit"], "square");
        const QJsonObject square = nodeNamed(report, "square");
        QCOMPARE(square["own_kind"], "overflow");
        QVERIFY(square["own_error"].toDouble() > 1e38);
        QCOMPARE(call("compare model.pbtxt --input large.npy --fetch scaled" + half_).status, 0);
    }

    void theExtractedCulpritShowsTheFaultByItself() {
        QCOMPARE(call("compare model.pbtxt --input large.npy --extract one --report r.html" + half_)
                     .status,
                 1);
        VERIFY_MATCHES(readFile(folder_.path("r.html")), "is to blame");
        const QString again = "compare one --input one/inputs.npz --a one/expected.npz";
        QCOMPARE(call(again).status, 0);
        QCOMPARE(call(again + half_).status, 1);
    }

    void extractsANamedNodeButNoInnocentOne() {
        const Outcome none = call("compare model.pbtxt --extract named");
        QCOMPARE(none.status, 0);
        VERIFY_MATCHES(none.errors, "none was extracted");
        QCOMPARE(call("compare model.pbtxt --input small.npy --extract named --node y").status, 0);
        QCOMPARE(readNpz(folder_.path("named/expected.npz")).at(0).value.toInts(), (Ints{-1, -9}));
    }

    void twoModelsShareABackendAndTheirInputs() {
        const QJsonObject report = call("compare model.pbtxt changed.pbtxt --json").json();
        QCOMPARE(report["culprit"], "w");
        QCOMPARE(report["a"]["label"], report["b"]["label"]);
        QCOMPARE(report["b"]["unmatched"], QJsonArray{"extra"});
        QCOMPARE(call("compare model.pbtxt changed.pbtxt --tolerance 0.8").status, 0);
        QCOMPARE(call("compare model.pbtxt renamed.pbtxt --tolerance 0").status, 0);
        QCOMPARE(
            call("compare model.pbtxt renamed.pbtxt --input x=large.npy --fetch square").status, 0);
    }

    void namesTheSideThatFails() {
        folder_.write("sound.pbtxt", squareOf("x", 1, "node { name: 'z' op: 'Abs' input: 'y' }"));
        folder_.write("broken.pbtxt", squareOf("x", 1, "node { name: 'z' op: 'Mul' input: 'y' }"));
        VERIFY_MATCHES(call("compare sound.pbtxt broken.pbtxt").errors,
                       "side B.*broken.pbtxt: node 'z'");
        VERIFY_MATCHES(call("compare broken.pbtxt sound.pbtxt").errors,
                       "side A.*broken.pbtxt: node 'z'");
    }

    void sideBTakesAnotherInput() {
        const Outcome outcome = call("compare model.pbtxt --input small.npy --input-b large.npy");
        QCOMPARE(outcome.status, 1);
        VERIFY_MATCHES(outcome.out, "(?s)Inputs of A.*small.npy.*Inputs of B.*large.npy");
    }

    void aRecordingGivesTheInputs() {
        writeNpz(folder_.path("recorded.npz"), {{"x", floats({2}, {2, 3})},
                                                {"square", floats({2}, {4, 10})},
                                                {"y", floats({2}, {-4, -10})},
                                                {"stray", floats({}, {0})}});
        const Outcome outcome = call("compare model.pbtxt --b recorded.npz --extract theirs");
        VERIFY_MATCHES(
            outcome.out,
            "(?s)from the recording.*Only in B.*stray.*'square'.* first to differ.*lacks 'scaled'");
        QCOMPARE(readNpz(folder_.path("theirs/inputs.npz")).at(0).value.toInts(), (Ints{2, 3}));
        QCOMPARE(readNpz(folder_.path("theirs/expected.npz")).at(0).value.toInts(), (Ints{4, 10}));
    }

    void refusesBadOptions_data() {
        QTest::addColumn<QString>("pattern");
        QTest::newRow("model.pbtxt model.pbtxt") << "one argument too many";
        QTest::newRow("--a cuda") << "--a: 'cuda' is not";
        QTest::newRow("--b gl,WEBGL_PAKC=1") << "--b: .*WEBGL_PAKC";
        QTest::newRow("--b gl,shader=Nothing:model.pbtxt") << "--b: .*no kernel 'Nothing'";
        QTest::newRow("--b gl,shader=AddN:model.pbtxt") << "--b: ";
        QTest::newRow("--b absent.npz") << "absent.npz: there is no such";
        QTest::newRow("model.pbtxt --b absent.npz") << "leave out MODEL2";
        QTest::newRow("--tolerance -1") << "--tolerance";
        QTest::newRow("--node y") << "needs --extract";
        QTest::newRow("--node z --extract z") << "no node named 'z'";
        QTest::newRow("--node x --extract x") << "node 'x': .*given, not computed";
    }

    void refusesBadOptions() {
        QFETCH(const QString, pattern);
        const Outcome outcome = call(QString("compare model.pbtxt ") + QTest::currentDataTag());
        VERIFY_MATCHES(outcome.errors, pattern);
        QCOMPARE(outcome.status, 2);
        QCOMPARE(outcome.out, "");
    }

    void aMissingOpenGlIsNoAgreement() {
        environment_.insert("__EGL_VENDOR_LIBRARY_FILENAMES", "absent.json");
        const int backends = call("compare model.pbtxt").status;
        const int models = call("compare model.pbtxt renamed.pbtxt").status;
        environment_.remove("__EGL_VENDOR_LIBRARY_FILENAMES");
        QCOMPARE(backends, 3);
        QCOMPARE(models, 0);
    }
};

KERNELSCOPE_TEST(CompareCommandTest)

} // namespace kernelscope::testing

#include "compare_command_test.moc"
