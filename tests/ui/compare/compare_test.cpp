#include "core/support/files.h"
#include "core/tensor/npy.h"
#include "core/tensor/npz.h"
#include "tests/support/debug_models.h"
#include "tests/support/model_builder.h"
#include "tests/support/registry.h"
#include "tests/ui/support/tensor_window.h"
#include "ui/compare/comparer.h"
#include "ui/compare/error_chart.h"
#include "ui/graph/run_appearance.h"
#include "ui/session/node_menu.h"
#include "ui/tensor/tensor_card.h"

#include <QApplication>
#include <QInputDialog>
#include <QMenu>
#include <QSpinBox>
#include <QTest>
#include <QToolButton>
#include <QTreeView>

namespace kernelscope {
namespace {

using namespace testing;

constexpr auto flipOffByOne = R"(uniform int width;
uniform int channels;
Result compute(int index) {
    int channel = split(index, channels);
    int x = split(index, width);
    return read(0, (index * width + (width - x) % width) * channels + channel);
})";

/// x → scaled = x · factor → y = −scaled, and whatever else is given.
std::string scalingModel(double factor, const std::string& more = {}) {
    return textInput("x", {1, 4}) + textScalar("factor", factor) +
           textNode("scaled", "Mul", {"x", "factor"}) + textNode("y", "Neg", {"scaled"}) + more;
}

class CompareWindow : public TensorWindow {
public:
    using TensorWindow::TensorWindow;

    /// The convolution's model, with a flip that is off by one column on side B.
    void compareFaultyFlip() {
        openConvolution();
        session.applyShader("FlipLeftRight", flipOffByOne);
        settle();
        choose("Compare", "Built-in against edited shaders");
    }

    Comparer& comparer() const { return *session.findChild<Comparer*>(); }
    QString verdict() const { return banner("verdict"); }
    QString shownName() const { return text("comparedName"); }
    TensorCard* side(const QString& name) const { return find<TensorCard>("card" + name); }
    PictureView& pictureOf(const QString& name) const { return side(name)->pictureView(); }
    QStringList rows(const QString& table) const { return rowsOf(find<QTreeView>(table)); }
    bool shows(const QString& name, QPoint point) const {
        return side(name)->mask().isEmpty() || side(name)->mask().contains(point);
    }
    void holdShift(bool down) {
        QTest::keyEvent(down ? QTest::Press : QTest::Release, &pictureOf("A"), Qt::Key_Shift);
        settle();
    }
};

} // namespace

class CompareTest : public QObject {
    Q_OBJECT

private slots:
    void anEmptyWorkspaceOffersTheCommonPairs() {
        CompareWindow ui;
        ui.openSample();
        ui.press(Qt::Key_3, Qt::ControlModifier);
        QCOMPARE(ui.verdict(), "");
        QVERIFY(!ui.find("Order")->isVisible());
        ui.clickButton("Packed against unpacked");
        QVERIFY2(ui.verdict().startsWith("They agree"), qPrintable(ui.verdict()));
        QCOMPARE(ui.find<QToolButton>("sideB")->text(), "B: OpenGL, unpacked");
        QCOMPARE(ui.text("comparedCount"), "5 nodes, none past the tolerance");
        QCOMPARE(ui.shownName(), "filters");
    }

    void aFaultyShaderIsBlamedEverywhere() {
        CompareWindow ui;
        ui.compareFaultyFlip();
        QVERIFY2(ui.verdict().startsWith("'flip' (FlipLeftRight) is to blame"),
                 qPrintable(ui.verdict()));
        QCOMPARE(ui.selectedName(), "flip");
        QCOMPARE(ui.rows("ranking").front(), "flip | 2 | 0.11 | 0.11");
        QCOMPARE(ui.text("Absolute"), "0.082");
        auto* graph = ui.window.findChild<RunAppearance*>();
        QCOMPARE(graph->colours().amountOf(graph->scene()->boxOf(ui.node("flip"))), "0.11");
        QCOMPARE(graph->colours().amountOf(graph->scene()->boxOf(ui.node("conv"))), "");

        QVERIFY(!graph->card(graph->scene()->boxOf(ui.node("flip"))).thumbnail.isNull());

        ui.select("conv");
        QCOMPARE(ui.text("Own error"), "0");
        QVERIFY(ui.text("Accumulated") != "0");
        ui.clickButton("Show the node");
        QCOMPARE(ui.shownName(), "flip");

        ui.panel("Shaders");
        const auto codeOf = [&](const QString& column) {
            return ui.find<QAbstractScrollArea>({}, ui.find(column))->property("plainText");
        };
        QCOMPARE(codeOf("shadersA").toString().toStdString(),
                 ui.session.builtInShaderBody("FlipLeftRight"));
        QCOMPARE(codeOf("shadersB"), flipOffByOne);
        QVERIFY(ui.text("sideTime", ui.find("shadersB")).endsWith('s'));

        ui.choose("Debug", "Revert all shader edits");
        QCOMPARE(ui.verdict(), "They agree: the outputs are identical.");
    }

    void theSidesStepTogether() {
        CompareWindow ui;
        ui.compareFaultyFlip();
        ui.press(Qt::Key_F10);
        QCOMPARE(ui.shownName(), "conv");
        QCOMPARE(ui.pictureOf("A").drawing().tensor.shape().sizes(), Ints({1, 6, 6, 4}));
        QCOMPARE(ui.pictureOf("B").drawing().tensor.shape().sizes(), Ints({1, 6, 6, 4}));
        ui.press(Qt::Key_F7, {}, 3);
        QCOMPARE(ui.selectedName(), "image");

        auto* chart = ui.find<ErrorChart>();
        ui.click(chart, chart->pixelOf(3));
        QCOMPARE(ui.shownName(), "out");
        auto* ranking = ui.find<QTreeView>("ranking");
        QCOMPARE(ranking->currentIndex().data(), "out");
        ui.click(ranking->viewport(), ranking->visualRect(ranking->model()->index(0, 0)).center());
        QCOMPARE(ui.shownName(), "flip");

        QCOMPARE(ui.currentName(), "out");
        ui.press(Qt::Key_2, Qt::ControlModifier);
        ui.press(Qt::Key_F7);
        QCOMPARE(ui.currentName(), "conv");
    }

    void thePicturesShareAZoomAndARange() {
        CompareWindow ui;
        ui.compareFaultyFlip();
        QCOMPARE(ui.pictureOf("A").drawing().colouring.range,
                 ui.pictureOf("B").drawing().colouring.range);
        ui.press(Qt::Key_J, Qt::ControlModifier);
        QCOMPARE(ui.text("bothValues").simplified(),
                 "[0, 0, 0, 0] A 0.08203125 B 0 Absolute 0.082");
        QVERIFY(ui.pictureOf("A").zoom().factor > 1);
        QCOMPARE(ui.pictureOf("B").zoom(), ui.pictureOf("A").zoom());
        QCOMPARE(ui.pictureOf("Gap").zoom(), ui.pictureOf("A").zoom());
        ui.click(ui.find("fitPair"));
        QCOMPARE(ui.pictureOf("Gap").zoom().factor, 1);

        ui.choose(ui.find("metric"), "B − A");
        PictureView& picture = ui.pictureOf("B");
        const QPointF point = picture.viewport().toScreen({7.4, 0.1, 0.1, 0.1}).center();
        QMouseEvent move(QEvent::MouseMove, point, picture.mapToGlobal(point), Qt::NoButton, {},
                         {});
        QApplication::sendEvent(&picture, &move);
        QCOMPARE(ui.text("bothValues").simplified(), "[0, 0, 7, 0] A 0 B 0.01171875 B − A 0.0117");

        ui.press(Qt::Key_BracketRight, {}, 2);
        QCOMPARE(picture.drawing().arrangement.view().position, Ints({0, 0, 0, 1}));
    }

    void shiftFlickerAndWipeShowTheOtherSide() {
        CompareWindow ui;
        ui.compareFaultyFlip();
        const QRect placeOfA = ui.side("A")->geometry();
        ui.holdShift(true);
        QCOMPARE(ui.side("B")->geometry(), placeOfA);
        ui.holdShift(false);
        QCOMPARE(ui.side("A")->geometry(), placeOfA);

        ui.choose(ui.find("pairMode"), "Wipe");
        QCOMPARE(ui.side("A")->geometry(), ui.side("B")->geometry());
        const QPoint left(ui.side("A")->width() / 2 - 30, 50);
        QVERIFY(ui.shows("A", left) && !ui.shows("B", left));
        ui.dragAcross(ui.find("wipe"), {8, 20}, {-50, 20});
        QVERIFY(!ui.shows("A", left) && ui.shows("B", left));

        ui.choose(ui.find("pairMode"), "Flicker");
        QTRY_VERIFY(!ui.shows("A", left) && ui.shows("B", left));
        QTRY_VERIFY(ui.shows("A", left) && !ui.shows("B", left));
    }

    void halfPrecisionOverflows() {
        CompareWindow ui;
        ui.openText(scalingModel(60000, textNode("square", "Square", {"y"})));
        ui.choose("Compare", "CPU against OpenGL");
        QVERIFY(ui.verdict().startsWith("They agree"));
        ui.choose(ui.find("sideB"), "Half-precision textures");
        QVERIFY2(ui.verdict().startsWith("'square' (Square) is to blame: it overflows"),
                 qPrintable(ui.verdict()));
        QCOMPARE(ui.text("Own error"), "overflow");
        ui.choose(ui.find("tolerance"), "0");
        QVERIFY(!ui.verdict().startsWith("'square'"));
        QVERIFY(ui.verdict().contains("later, 'square' does worse"));
    }

    void aSideTakesAnyFlag() {
        CompareWindow ui;
        ui.openText(sumModel(5));
        ui.choose("Compare", "CPU against OpenGL");
        ui.choose(ui.find("sideB"), "Textures in one shader: 16…");
        ui.type(ui.find<QSpinBox>({}, ui.find<QInputDialog>()), "4");
        ui.select("sum");
        QCOMPARE(ui.comparer().shownNode()->b.step->calls.front().passes.size(), 3);
    }

    void aSecondFileListsItsUnmatchedNodes() {
        CompareWindow ui({.withGl = false});
        ui.openText(scalingModel(2));
        ui.choose("Compare", "Against another model file…");
        ui.answerFileDialog(ui.write("new.pbtxt", scalingModel(3, textNode("more", "Abs", {"y"}))));
        QVERIFY2(ui.verdict().startsWith("'factor' (Const) is to blame"), qPrintable(ui.verdict()));
        QCOMPARE(ui.rows("unmatched"), QStringList{"more | B"});
        ui.choose(ui.find("sideB"), "Another model file: new.pbtxt");
        QVERIFY(ui.verdict().startsWith("They agree"));
        QVERIFY(!ui.find("unmatched")->isVisible());
    }

    void anotherInputGoesToSideB() {
        CompareWindow ui({.withGl = false});
        ui.openText(scalingModel(2));
        writeNpy(ui.path("other.npy").toStdString(), floats({1, 4}, {5, 6, 7, 8}));
        ui.choose("Compare", "Against another input…");
        ui.answerFileDialog(ui.path("other.npy"));
        ui.select("y");
        QCOMPARE(ui.pictureOf("B").drawing().tensor.number(3), -16);
        QVERIFY(ui.pictureOf("A").drawing().tensor.number(3) >= -2);
    }

    void aRecordingMayHaveAnotherShape() {
        CompareWindow ui({.withGl = false});
        ui.openText(scalingModel(2));
        writeNpz(ui.path("tensors.npz").toStdString(), {{"x", floats({1, 4}, {1, 2, 3, 4})},
                                                        {"scaled", floats({1, 4}, {2, 4, 6, 8})},
                                                        {"y", floats({2}, {-2, -4})}});
        ui.choose("Compare", "Against a recording…");
        ui.answerFileDialog(ui.path("tensors.npz"));
        QCOMPARE(ui.verdict(), "'y' (Neg) is to blame: its shape differs between the sides.");
        QVERIFY(ui.side("B")->showsPicture() && !ui.side("Gap")->showsPicture());
        QCOMPARE(ui.text("Cosine"), "–");
        ui.press(Qt::Key_J, Qt::ControlModifier);
        ui.panel("Shaders");
        QCOMPARE(ui.text("sideNote", ui.find("shadersB")), "A recording has no kernels.");
    }

    void errorsAppearInPlace() {
        CompareWindow ui({.withGl = false});
        ui.openText(scalingModel(2));
        ui.press(Qt::Key_3, Qt::ControlModifier);
        ui.press(Qt::Key_F5);
        QVERIFY2(ui.verdict().contains("OpenGL 4.3 is not available"), qPrintable(ui.verdict()));
        ui.choose(ui.find("sideB"), "A recording…");
        ui.answerFileDialog(ui.write("broken.npz", "not an archive"));
        QVERIFY2(ui.verdict().contains("broken.npz"), qPrintable(ui.verdict()));
        QCOMPARE(ui.banner(), "");
        ui.choose(ui.find("sideB"), "CPU");
        QVERIFY(ui.verdict().startsWith("They agree"));
    }

    void aComparisonCanBeStopped() {
        CompareWindow ui;
        ui.openText(chainModel(20000));
        ui.press(Qt::Key_3, Qt::ControlModifier);
        QWidget* button = ui.find("compareButton");
        connect(&ui.comparer(), &Comparer::changed, button, [&] {
            if (ui.comparer().state() == Comparer::State::Running && ui.comparer().progress() > 0) {
                QVERIFY(ui.find("comparisonProgress")->isVisible());
                QTest::mouseClick(button, Qt::LeftButton);
            }
        });
        ui.click(button);
        QVERIFY(ui.verdict().startsWith("Stopped"));
        QVERIFY(ui.comparer().nodes().size() < 20000);
        ui.select("x");
        QCOMPARE(ui.shownName(), "x");

        ui.openSample();
        QCOMPARE(ui.verdict(), "");
        QVERIFY(ui.rows("ranking").isEmpty());
    }

    void theReportAndANodeAreSaved() {
        CompareWindow ui;
        ui.compareFaultyFlip();
        ui.choose("Compare", "Save the report…");
        ui.answerFileDialog(ui.path("report"));
        QVERIFY(readFile(ui.path("report.html").toStdString()).find("is to blame") !=
                std::string::npos);
        ui.choose("Compare", "Extract the selected node…");
        ui.answerFileDialog(ui.path("flip"));
        QCOMPARE(readNpz(ui.path("flip/expected.npz").toStdString()).front().value.toDoubles(),
                 ui.pictureOf("A").drawing().tensor.toDoubles());
    }

    void aNodeIsExtractedWhileDebugging() {
        CompareWindow ui;
        ui.openConvolution();
        ui.runTo("conv");
        QToolButton holder(&ui.window);
        QMenu menu(&holder);
        holder.setMenu(&menu);
        addNodeActions(menu, ui.session, ui.node("conv"));
        ui.choose(&holder, "Extract as a model…");
        ui.answerFileDialog(ui.path("conv"));
        QCOMPARE(readNpz(ui.path("conv/expected.npz").toStdString()).front().value.toDoubles(),
                 ui.tensorOf("conv").toDoubles());
    }
};

KERNELSCOPE_TEST(CompareTest)

} // namespace kernelscope

#include "compare_test.moc"
