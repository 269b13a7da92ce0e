#include "tests/support/debug_models.h"
#include "tests/support/registry.h"
#include "tests/ui/support/test_window.h"
#include "ui/session/document.h"
#include "ui/theme/widgets.h"

#include <QCheckBox>
#include <QTest>

namespace kernelscope::testing {
namespace {

QString writeRedPhoto(const TestWindow& test, const QString& name) {
    QImage red(6, 4, QImage::Format_RGB32);
    red.fill(Qt::red);
    red.save(test.path(name));
    return test.path(name);
}

std::vector<double> firstPixel(TestWindow& test, const std::string& name) {
    const Tensor image = test.tensorOf(name);
    return {image.number(0), image.number(1), image.number(2)};
}

} // namespace

class InputsPanelTest : public QObject {
    Q_OBJECT

private slots:
    void theFormChangesWhatTheModelGets() {
        TestWindow test;
        test.openSample();
        test.drop({writeRedPhoto(test, "red.png")});
        const QWidget* panel = test.panel("Inputs");
        test.type(test.find("range", panel), "-1, 1");
        QCOMPARE(firstPixel(test, "image"), (std::vector<double>{1, -1, -1}));
        QCOMPARE(test.text("summary", panel), "float32 1×256×256×3 · −1…1");
        const QImage preview = test.find<QLabel>("preview", panel)->pixmap().toImage();
        QCOMPARE(preview.pixelColor(5, 5), QColor(Qt::red));

        test.click(test.find<QCheckBox>({}, panel), {6, 8});
        test.type(test.find("mean", panel), "1");
        test.type(test.find("std", panel), "1, 2, 4");
        QCOMPARE(firstPixel(test, "image"), (std::vector<double>{-2, -1, 0}));
        test.clickButton("Fill in");
        QVERIFY(test.text("origin", panel).startsWith("Filled in: coffee.jpg"));
    }

    void aBadValueIsExplainedAndChangesNothing() {
        TestWindow test;
        test.openSample();
        const QWidget* panel = test.panel("Inputs");
        const double before = test.tensorOf("image").number(0);
        test.type(test.find("range", panel), "dark, light");
        QVERIFY(test.text("error", panel).contains("'dark' is not a number"));
        test.type(test.find("std", panel), "0");
        QVERIFY(test.session.document().inputError().has_value());
        QVERIFY(!test.text("error", panel).isEmpty());
        QCOMPARE(test.tensorOf("image").number(0), before);
    }

    void eachInputHasItsOwnSettings() {
        TestWindow test;
        test.openText(textInput("left", {1, -1, -1, 3}) + textInput("right", {1, -1, -1, 3}) +
                      textNode("a", "Neg", {"left"}) + textNode("b", "Neg", {"right"}));
        test.drop({writeRedPhoto(test, "right.png")});
        const QWidget* panel = test.panel("Inputs");
        test.type(test.find("shape", panel), "1, 10, 20, 3");
        test.choose(test.find<theme::DropDown>("input", panel), "right");
        test.type(test.find("range", panel), "0, 255");
        QCOMPARE(test.tensorOf("left").shape().sizes(), (Ints{1, 10, 20, 3}));
        QCOMPARE(test.session.shapes().find({test.node("b").node})->shape.sizes(),
                 (Ints{1, 4, 6, 3}));
        QCOMPARE(firstPixel(test, "right"), (std::vector<double>{255, 0, 0}));
    }
};

KERNELSCOPE_TEST(InputsPanelTest)

} // namespace kernelscope::testing

#include "inputs_panel_test.moc"
