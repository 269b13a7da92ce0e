#include "core/bench/bench_ops.h"
#include "tests/support/registry.h"
#include "tests/ui/support/tensor_window.h"
#include "ui/kernel/glsl_editor.h"
#include "ui/tensor/tensor_card.h"

#include <QTest>
#include <QTreeView>

namespace kernelscope {
namespace {

class BenchUi : public testing::TensorWindow {
public:
    explicit BenchUi(Options options = {}) : TensorWindow(options) {
        press(Qt::Key_B, Qt::ControlModifier);
    }

    void chooseOp(const std::string& name) {
        auto* list = find<QTreeView>("benchOps");
        const auto row = std::ranges::find(benchOps(), name, &BenchOp::name) - benchOps().begin();
        const QModelIndex index = list->model()->index(static_cast<int>(row), 0);
        list->scrollTo(index);
        click(list->viewport(), list->visualRect(index).center());
    }
    TensorCard* version(const QString& name) const { return find<TensorCard>(name); }
    const Tensor& shown(const QString& name) const {
        return version(name)->pictureView().drawing().tensor;
    }
    GlslEditor* body() const { return find<GlslEditor>("benchBody"); }
    void typeOver(const QString& old, const QString& text) {
        body()->moveCursor(QTextCursor::Start);
        require(body()->find(old), "the body has no '{}'", old.toStdString());
        QTest::keyClicks(body(), text);
        clickButton("Apply");
    }
};

} // namespace

class BenchWindowTest : public QObject {
    Q_OBJECT

private slots:
    void itNeedsNoModel() {
        BenchUi ui;
        QCOMPARE(ui.shown("reference").number(0), ui.shown("input").number(255 * 3));
        QVERIFY(ui.text("packed headline").endsWith("exact"));
        QVERIFY(ui.text("unpacked headline").endsWith("exact"));
        QVERIFY(ui.text("half precision headline").contains("error"));
        QVERIFY(ui.text("packed remark").contains("compiled in"));
        QVERIFY(!ui.version("edited")->showsPicture());

        QTest::keyClick(&ui.version("packed")->pictureView(), Qt::Key_Plus);
        QCOMPARE(ui.version("input")->pictureView().zoom().factor, 2);
        ui.choose(ui.find("benchShown"), "differences from the CPU");
        QVERIFY(!ui.version("packed")->showsPicture());
        QVERIFY(std::ranges::max(ui.shown("half precision").toDoubles()) < 1e-3);
    }

    void attributesAndThePictureCanBeChanged() {
        BenchUi ui;
        ui.chooseOp("Conv2D");
        QCOMPARE(ui.body()->toPlainText().toStdString(), ui.session.builtInShaderBody("Conv"));
        QCOMPARE(ui.text("reference remark"), "1×256×256×3 · shown 0…1");
        ui.choose(ui.find("Filter"), "Laplacian");
        QVERIFY(ui.text("reference remark").contains("shown −"));

        ui.chooseOp("AddN");
        QVERIFY(ui.text("packed remark").startsWith("3 passes"));
        ui.type(ui.find("Inputs", ui.find("benchOps")->window()), "33");
        QVERIFY(ui.text("packed remark").startsWith("5 passes"));

        QImage white(8, 8, QImage::Format_RGB32);
        white.fill(Qt::white);
        QVERIFY(white.save(ui.path("white.png")));
        ui.clickButton("Picture");
        ui.answerFileDialog(ui.path("white.png"));
        ui.choose(ui.find("Size"), "16×16");
        QCOMPARE(ui.shown("unpacked").toDoubles(), std::vector<double>(16 * 16 * 3, 33));

        ui.chooseOp("Mul");
        ui.choose(ui.find("Range"), "0…255");
        QVERIFY(ui.text("half precision headline").endsWith("overflow"));
    }

    void anEditedShaderIsAVersionOfItsOwn() {
        {
            BenchUi ui;
            ui.typeOver("width - 1 - x))", "nonsense))");
            QCOMPARE(ui.body()->errorLine(), 9);
            QVERIFY(ui.text("benchShaderError").startsWith("Line 9"));
            QVERIFY(!ui.version("edited")->showsPicture());

            ui.typeOver("nonsense", "x");
            QCOMPARE(ui.shown("edited").toDoubles(), ui.shown("input").toDoubles());
            QVERIFY(ui.text("edited headline").contains("error"));
            QVERIFY(ui.text("packed headline").endsWith("exact"));

            ui.openSample();
            QVERIFY(ui.session.shaderEdits().empty());
            ui.clickButton("Use in the model");
            QVERIFY(ui.session.shaderEdits().contains("FlipLeftRight"));
        }
        BenchUi later({.keepSettings = true});
        QVERIFY(later.body()->toPlainText().contains("(x)"));
        QVERIFY(!later.version("edited")->showsPicture());
        later.clickButton("Revert");
        QVERIFY(!later.body()->toPlainText().contains("(x)"));
    }

    void errorsAppearInPlace() {
        BenchUi ui({.withGl = false});
        QVERIFY(ui.version("reference")->showsPicture());
        QVERIFY(!ui.version("packed")->showsPicture());
        ui.clickButton("Picture");
        ui.answerFileDialog(ui.write("broken.png", "not a picture"));
        QVERIFY2(ui.banner("benchError").contains("broken.png"),
                 qPrintable(ui.banner("benchError")));
    }
};

KERNELSCOPE_TEST(BenchWindowTest)

} // namespace kernelscope

#include "bench_window_test.moc"
