#include "tests/support/registry.h"
#include "tests/ui/support/test_window.h"
#include "ui/charts/memory_panel.h"
#include "ui/charts/step_table.h"
#include "ui/charts/timeline_panel.h"

#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QTest>
#include <QTreeView>

namespace kernelscope {

using testing::rowsOf;
using testing::TestWindow;

class ChartsTest : public QObject {
    Q_OBJECT

private slots:
    void theTimelineScrubs() {
        TestWindow ui({.withGl = false});
        ui.openSample();
        auto* chart = ui.find<StepChart>({}, ui.panel<TimelinePanel>("Timeline"));
        QTest::mousePress(chart, Qt::LeftButton, {}, chart->pixelOf(3));
        QCOMPARE(ui.currentName(), "filters");
        QTest::mouseMove(chart, chart->pixelOf(1));
        QTest::mouseRelease(chart, Qt::LeftButton, {}, chart->pixelOf(1));
        QCOMPARE(ui.currentName(), "mirror");
        ui.press(Qt::Key_Right);
        QCOMPARE(ui.currentName(), "blend");
        ui.press(Qt::Key_End);
        QCOMPARE(ui.currentName(), "features");
    }

    void theTableSortsAndStaysSortedAsStepsArrive() {
        TestWindow ui({.withGl = false});
        ui.open(":/samples/mirror.pbtxt");
        auto* table = ui.find<QTreeView>({}, ui.panel<TimelinePanel>("Timeline"));
        const QAbstractItemModelTester tester(table->model());
        ui.press(Qt::Key_F10, {}, 3);
        QHeaderView* header = table->header();
        ui.click(header->viewport(), {header->sectionViewportPosition(StepTable::Flops) + 20, 8});
        QVERIFY(rowsOf(table).front().startsWith("3 | blend | AddN"));
        ui.press(Qt::Key_F5);
        QVERIFY(rowsOf(table).front().startsWith("4 | filters"));
        QVERIFY(rowsOf(table).front().endsWith("| 2.0 MB"));
        table->scrollToTop();
        ui.click(table->viewport(), table->visualRect(table->model()->index(1, 1)).center());
        QCOMPARE(ui.currentName(), "blend");
    }

    void compilationIsCountedApart() {
        TestWindow ui;
        ui.openSample();
        const auto* steps = ui.find<StepTable>({}, ui.panel<TimelinePanel>("Timeline"));
        QVERIFY(steps->total().compileMilliseconds > 0);
        ui.press(Qt::Key_F5);
        QCOMPARE(steps->rowCount(), 5);
        QCOMPARE(steps->total().compileMilliseconds, 0.0);
    }

    void identityIsSeenToShareItsBuffer() {
        TestWindow ui;
        ui.openSample();
        auto* table = ui.find<QTreeView>({}, ui.panel<MemoryPanel>("Memory"));
        const QAbstractItemModelTester tester(table->model());
        QVERIFY(rowsOf(table).front().endsWith("| filters, shared with features (Identity)"));
        ui.press(Qt::Key_F7, {}, 2);
        QVERIFY(rowsOf(table).front().endsWith("| 768 KB | 1 | blend"));
        QCOMPARE(rowsOf(table).filter("freed | working values of blend").size(), 2);
        ui.select("image");
        ui.click(table->viewport(), table->visualRect(table->model()->index(0, 1)).center());
        QCOMPARE(ui.selectedName(), "blend");
    }

    void anotherModelEmptiesThem() {
        TestWindow ui({.withGl = false});
        ui.openSample();
        const auto* buffers = ui.find<QTreeView>({}, ui.panel<MemoryPanel>("Memory"));
        const auto* steps = ui.find<QTreeView>({}, ui.panel<TimelinePanel>("Timeline"));
        ui.openText(R"(node { name: "a" op: "NoOp" })");
        QVERIFY(rowsOf(buffers).isEmpty() && rowsOf(steps).isEmpty());
    }
};

KERNELSCOPE_TEST(ChartsTest)

} // namespace kernelscope

#include "charts_test.moc"
