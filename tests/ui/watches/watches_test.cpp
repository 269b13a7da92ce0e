#include "tests/support/debug_models.h"
#include "tests/support/registry.h"
#include "tests/ui/support/test_window.h"
#include "ui/session/settings.h"

#include <QComboBox>
#include <QDialog>
#include <QSpinBox>
#include <QTest>
#include <QTreeView>

namespace kernelscope::testing {
namespace {

void chooseItem(QComboBox* box, const QString& text) {
    QTest::keyClick(box, Qt::Key_Home);
    for (int press = 0; press < box->count() && box->currentText() != text; ++press) {
        QTest::keyClick(box, Qt::Key_Down);
    }
    QCOMPARE(box->currentText(), text);
}

void addBreakpoint(TestWindow& test, const QString& place, const QString& condition,
                   int iteration = -1) {
    test.press(Qt::Key_F9, Qt::ShiftModifier);
    auto* dialog = test.find<QDialog>();
    chooseItem(test.find<QComboBox>("place", dialog), place);
    chooseItem(test.find<QComboBox>("condition", dialog), condition);
    for (int press = -1; press < iteration; ++press) {
        QTest::keyClick(test.find<QSpinBox>({}, dialog), Qt::Key_Up);
    }
    test.clickButton("OK");
}

} // namespace

class WatchesTest : public QObject {
    Q_OBJECT

private slots:
    void aWatchStaysInViewAcrossStepsAndRuns() {
        TestWindow test;
        test.openText(logOfZeroModel());
        test.select("relu");
        test.press(Qt::Key_D, Qt::ControlModifier);
        const QWidget* panel = test.panel("Watches");
        QCOMPARE(test.text("note", panel), "Not reached yet");
        test.press(Qt::Key_F5);
        QCOMPARE(test.selectedName(), "y");
        QCOMPARE(test.text("note", panel), "zeros 100%");
        test.press(Qt::Key_F5, Qt::ShiftModifier);
        QCOMPARE(test.text("note", panel), "Not reached yet");
        QCOMPARE(test.text("values", panel), "0…0 · mean 0");

        test.click(test.find("card", panel));
        QCOMPARE(test.selectedName(), "relu");
        test.clickButton("Stop watching");
        QVERIFY(test.session.settings().project().watches.empty());
    }

    void aConditionPausesUntilItIsTurnedOff() {
        TestWindow test;
        test.openText(logOfZeroModel());
        addBreakpoint(test, "Any node", "Holding NaN or infinity");
        test.press(Qt::Key_F5);
        QCOMPARE(test.text("status"), "Breakpoint at node 4 of 5, log · NaN or infinity");

        auto* list = test.find<QTreeView>({}, test.panel("Breakpoints"));
        QCOMPARE(rowsOf(list), QStringList{"NaN or infinity"});
        test.click(list->viewport(), {13, 12});
        test.press(Qt::Key_F5, Qt::ShiftModifier);
        test.press(Qt::Key_F5);
        QVERIFY(test.text("status").startsWith("Finished"));
        test.clickButton("Remove");
        QVERIFY(rowsOf(list).isEmpty());
    }

    void choosingAnOpIsEnoughToBreakOnIt() {
        TestWindow test;
        test.openText(whileModel());
        test.press(Qt::Key_F9, Qt::ShiftModifier);
        chooseItem(test.find<QComboBox>("place", test.find<QDialog>()), "Any Less");
        test.clickButton("OK");
        test.press(Qt::Key_F5);
        QCOMPARE(test.text("status"), "Breakpoint at less · in loop #0 · any Less");
    }

    void breaksOnAnOpInOneIteration() {
        TestWindow test;
        test.openText(whileModel());
        addBreakpoint(test, "Any Less", "Anything", 2);
        test.press(Qt::Key_F5);
        QCOMPARE(test.text("status"), "Breakpoint at less · in loop #2 · any Less, iteration 2");
    }
};

KERNELSCOPE_TEST(WatchesTest)

} // namespace kernelscope::testing

#include "watches_test.moc"
