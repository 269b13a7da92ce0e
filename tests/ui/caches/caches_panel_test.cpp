#include "tests/support/debug_models.h"
#include "tests/support/registry.h"
#include "tests/ui/support/test_window.h"
#include "ui/session/run_controller.h"

#include <QAbstractItemModelTester>
#include <QSpinBox>
#include <QTest>
#include <QTreeView>

namespace kernelscope::testing {

class CachesPanelTest : public QObject {
    Q_OBJECT

private slots:
    void aSecondRunHits() {
        TestWindow test;
        test.openSample();
        QCOMPARE(test.text("orderCounters"), "0 hits · 1 miss · 0 evictions");
        const CacheCounters programs = test.session.caches().backend.programs;
        test.press(Qt::Key_F5);
        QCOMPARE(test.text("orderCounters"), "1 hit · 1 miss · 0 evictions");
        QCOMPARE(test.session.caches().backend.programs.misses, programs.misses);
        QVERIFY(!rowsOf(test.find<QTreeView>("Programs")).filter("FlipLeftRight").isEmpty());
    }

    void bothBackendsShareTheOrderCache() {
        TestWindow test;
        test.openSample();
        test.choose("Run", "On the CPU");
        QCOMPARE(test.text("orderCounters"), "1 hit · 1 miss · 0 evictions");
    }

    void otherFetchesMissAndALowerCapacityEvictsAtOnce() {
        TestWindow test;
        auto* entries = test.find<QTreeView>("Orders kept");
        const QAbstractItemModelTester tester(entries->model());
        test.openSample();
        test.select("blend");
        test.press(Qt::Key_D, Qt::ControlModifier);
        QCOMPARE(test.text("lastMiss").trimmed(), "Last miss: the fetches changed.");
        test.select("mirror");
        test.choose("Run", "Run only what the selected node needs");
        QCOMPARE(test.currentName(), "mirror");
        QCOMPARE(test.session.stateOf(test.node("filters")), NodeState::Unused);
        QCOMPARE(rowsOf(entries).size(), 3);
        QVERIFY(rowsOf(entries).back().startsWith("next out"));

        const int run = test.session.controller().runId();
        test.type(test.find<QSpinBox>({}, test.panel("Caches")), "1");
        QCOMPARE(test.text("orderCounters"), "0 hits · 3 misses · 2 evictions");
        QCOMPARE(rowsOf(entries).size(), 1);
        QCOMPARE(test.session.controller().runId(), run);

        test.clickButton("Run all");
        QCOMPARE(test.currentName(), "features");
        QVERIFY(test.text("lastMiss").contains("had been evicted"));
    }

    void aFlagRepeatsTheRunAndCanBeReset() {
        TestWindow test;
        test.openText(sumModel(4));
        test.press(Qt::Key_F10, {}, 2);
        test.type(test.find("WEBGL_MAX_TEXTURES_IN_SHADER", test.panel("Flags")), "2");
        QCOMPARE(test.session.currentStep()->calls.front().passes.size(), 3U);
        test.clickButton("Back to 16");
        QCOMPARE(test.session.currentStep()->calls.front().passes.size(), 1U);
    }
};

KERNELSCOPE_TEST(CachesPanelTest)

} // namespace kernelscope::testing

#include "caches_panel_test.moc"
