#include "core/support/files.h"
#include "core/tensor/npy.h"
#include "tests/support/registry.h"
#include "tests/ui/support/tensor_window.h"
#include "ui/tensor/link_button.h"
#include "ui/tensor/value_table.h"

#include <QAbstractItemModelTester>
#include <QLabel>
#include <QTest>
#include <QToolButton>

namespace kernelscope {

using namespace testing;

/// What the panel shows for each kind of node, position and tensor.
class TensorPanelTest : public QObject {
    Q_OBJECT

private slots:
    void showsInputsBesideTheOutputAsTheRunMoves() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("flip");
        QCOMPARE(test.captions(), (QStringList{"output · flip", "input 0 · image"}));
        QCOMPARE(test.colourOf({0, 2, 0, 0}), qRgb(69, 70, 71));

        test.press(Qt::Key_F10);
        QCOMPARE(test.captions(), (QStringList{"output · conv", "input 0 · flip",
                                               "input 1 · weights", "input 2 · bias"}));
        QCOMPARE(test.text("tensorDetail"), "float32 1×6×6×4 · _FusedConv2D");
        QCOMPARE(test.picture().drawing().arrangement.tileCount(), 4);
        QVERIFY(test.card("input 0 · flip")->geometry().right() < test.card("output · conv")->x());

        test.press(Qt::Key_F7);
        QCOMPARE(test.text("tensorName"), "flip");
        QCOMPARE(test.text("statistics"),
                 "min 0    max 0.746    mean 0.373    zeros <1%    no NaN or infinity");
    }

    void showsWeightsBeforeTheirNodeRuns() {
        TensorWindow test;
        test.openConvolution();
        test.press(Qt::Key_F7, {}, 4);
        test.select("conv");
        QCOMPARE(test.find<QLabel>({}, test.card("output · conv"))->text(), "Not run yet");

        auto* caption = test.find<LinkButton>({}, test.card("input 1 · weights"));
        QVERIFY(caption->accessibleName().endsWith("1 · filter"));
        test.click(caption);
        QCOMPARE(test.text("tensorName"), "weights");
        QCOMPARE(test.find<QToolButton>("layoutMenu")->text(), "Filters");
        QCOMPARE(test.picture().drawing().arrangement.tileCount(), 4);

        test.click(test.find<LinkButton>({}, test.card("output · conv")));
        test.click(test.find("runToTensor"));
        QCOMPARE(test.currentName(), "conv");
        QCOMPARE(test.picture().drawing().tensor.shape().sizes(), (Ints{1, 6, 6, 4}));
    }

    void aFailedStepKeepsItsInputsOnView() {
        TensorWindow test;
        test.openText(constantText("a", ramp({2, 3})) + constantText("b", ramp({4, 5})) +
                      opText("product", "MatMul", {"a", "b"}));
        test.runTo("product");
        QVERIFY(test.find<QLabel>({}, test.card("output · product"))
                    ->text()
                    .startsWith("This node failed."));
        QCOMPARE(test.pictureUnder("input 1 · b").drawing().tensor.shape().sizes(), (Ints{4, 5}));
    }

    void steppingInShowsEachPassOfASplitSum() {
        TensorWindow test;
        test.openSample();
        test.runTo("blend");
        QCOMPARE(test.captions(),
                 (QStringList{"output · blend", "inputs 0–7 · image", "inputs 8–16 · mirror"}));
        const double whole = test.picture().drawing().tensor.number(0);
        for (int press = 0; press < 2 && test.session.position().pass < 0; ++press) {
            test.press(Qt::Key_F11);
        }
        QVERIFY(test.text("tensorDetail").endsWith("AddN, pass 1 of 3"));
        QCOMPARE(test.captions(), (QStringList{"output · pass 1 result", "inputs 0–7 · image"}));
        const double first = test.picture().drawing().tensor.number(0);
        test.press(Qt::Key_F10);
        QCOMPARE(static_cast<float>(first + test.picture().drawing().tensor.number(0)),
                 static_cast<float>(whole));
    }

    void manyInputsComeAPageAtATime() {
        std::string text;
        std::vector<std::string> names;
        for (int input = 0; input < 20; ++input) {
            names.push_back(fmt::format("c{}", input));
            text += constantText(names.back(), ramp({3, 3}, input));
        }
        TensorWindow test;
        test.openText(text + opText("sum", "AddN", names));
        test.runTo("sum");
        QCOMPARE(test.captions().size(), 19);
        test.click(test.find("pager"));
        QCOMPARE(test.captions(),
                 (QStringList{"output · sum", "input 18 · c18", "input 19 · c19"}));
    }

    void aVectorIsBarsWithItsTopFive() {
        TensorWindow test;
        test.showConstant(Tensor::fromDoubles({DType::Float32, {1, 7}}, {1, 9, -3, 4, 8.5, 0, 2}));
        QCOMPARE(test.find<QToolButton>("layoutMenu")->text(), "Bars");
        QCOMPARE(test.find<QToolButton>("top1")->text(), "[1]  9");
        QCOMPARE(test.find<QToolButton>("top5")->text(), "[0]  1");
        test.click(test.find("top2"));
        QCOMPARE(test.picture().pick(), 4);
    }

    void aTableListsValuesAndPicksThem() {
        TensorWindow test;
        test.showConstant(ramp({2, 3}, 0.5));
        test.choose(test.find("layoutMenu"), "Table");
        auto* table = test.find<ValueTable>();
        const QAbstractItemModelTester tester(table->model());
        QCOMPARE(rowsOf(table), (QStringList{"0 | 0.5 | 1", "1.5 | 2 | 2.5"}));
        test.click(table->viewport(), table->visualRect(table->model()->index(1, 2)).center());
        QCOMPARE(test.picture().pick(), 5);
    }

    void aTableThatTakesTheFocusInAStepPicksNothing() {
        TensorWindow test;
        test.openText(constantText("x", ramp({2, 3})) + opText("sum", "Add", {"x", "x"}) +
                      constantText("words", Tensor::fromStrings({2}, {"a", "b"})));
        test.runTo("sum");
        test.clickElement({1, 1});
        test.press(Qt::Key_Escape);
        test.select("words");
        QVERIFY(test.find<ValueTable>()->hasFocus());
        QCOMPARE(test.text("tensorName"), "words");
        QVERIFY(!test.session.picked() && !test.picture().pick());
    }

    void stringsStayText() {
        TensorWindow test;
        test.showConstant(Tensor::fromStrings({2}, {"<b>bold</b>", "a&b"}));
        const auto* table = test.find<ValueTable>();
        QCOMPARE(rowsOf(table), (QStringList{"<b>bold</b>", "a&b"}));
        QVERIFY(table->model()->index(0, 0).data(Qt::ToolTipRole).toString().contains("&lt;b&gt;"));
        test.select("out");
        QCOMPARE(test.find<QLabel>({}, test.card("input 0 · value"))->textFormat(), Qt::PlainText);
    }

    void scalarsEmptyTensorsAndHandlesAreDescribed() {
        TensorWindow test;
        test.showConstant(Tensor::scalar(DType::Int32, 16777217));
        QCOMPARE(test.text("statistics"), "value 16777217");
        test.showConstant(ramp({2, 0, 3}));
        QCOMPARE(test.find<QLabel>({}, test.card("output · value"))->text(), "No elements");

        test.openText(constantText("rows", ramp({3, 2})) +
                      constantText("shape", Tensor::fromInts({DType::Int32, {1}}, {2})) +
                      opText("list", "TensorListFromTensor", {"rows", "shape"},
                             "attr { key: 'element_dtype' value { type: DT_FLOAT } }"));
        test.runTo("list");
        QVERIFY(test.find<QLabel>({}, test.card("output · list"))->text().contains("list of 3"));
    }

    void exportsThePictureAndTheValues() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("flip");
        const auto save = [&](const QString& item, const QString& name) {
            test.choose(test.find("exportMenu"), item);
            test.answerFileDialog(test.path(name));
        };
        save("Values as npy…", "flip");
        QCOMPARE(readNpy(test.path("flip.npy").toStdString()).toDoubles(),
                 test.tensorOf("flip").toDoubles());
        save("Values as CSV…", "flip.csv");
        QVERIFY(readFile(test.path("flip.csv").toStdString())
                    .starts_with("0.08203125,0.0859375,0.08984375\n"));
        save("Picture as PNG…", "flip.png");
        const QImage image(test.path("flip.png"));
        QCOMPARE(image.size(), QSize(128, 128));
        QCOMPARE(image.pixel(0, 32), qRgb(69, 70, 71));
    }

    void catchesUpAfterBeingCovered() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("flip");
        test.panel("Node");
        test.press(Qt::Key_F10);
        test.panel("Tensor");
        QCOMPARE(test.text("tensorName"), "conv");
        QVERIFY(test.picture().updatesEnabled());
    }
};

KERNELSCOPE_TEST(TensorPanelTest)

} // namespace kernelscope

#include "tensor_panel_test.moc"
