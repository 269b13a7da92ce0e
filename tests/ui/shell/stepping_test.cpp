#include "core/cpu/cpu_backend.h"
#include "tests/support/debug_models.h"
#include "tests/support/registry.h"
#include "tests/ui/support/test_window.h"
#include "ui/session/document.h"
#include "ui/session/run_controller.h"
#include "ui/session/settings.h"
#include "ui/theme/widgets.h"

#include <QApplication>
#include <QDockWidget>
#include <QRandomGenerator>
#include <QSlider>
#include <QTest>

namespace kernelscope::testing {
namespace {

/// Computes on the CPU, and fails as a lost context does while `lost` is set.
class FailingBackend : public Backend {
public:
    explicit FailingBackend(const std::atomic<bool>& lost) : lost_(lost) {}

    std::string_view name() const override { return "gl"; }
    std::string renderer() const override { return "A failing device"; }
    Value run(const Call& call) override {
        if (lost_) {
            throw Error("the OpenGL context was lost", Error::Kind::Machine);
        }
        return cpu_->run(call);
    }

private:
    const std::atomic<bool>& lost_;
    std::unique_ptr<Backend> cpu_ = makeCpuBackend();
};

} // namespace

class WindowSteppingTest : public QObject {
    Q_OBJECT

private slots:
    void stepsForwardAndBack() {
        TestWindow test;
        test.openText(logOfZeroModel());
        test.press(Qt::Key_F10, {}, 2);
        test.clickButton("Step");
        QCOMPARE(test.text("status"), "Paused after node 3 of 5, relu");
        test.press(Qt::Key_F7);
        QCOMPARE(test.selectedName(), "shifted");
        QCOMPARE(test.session.stateOf(test.node("relu")), NodeState::Pending);
        test.press(Qt::Key_F5, Qt::ShiftModifier);
        QVERIFY(test.session.trace().empty());
    }

    void keysPressedFasterThanTheEngineAllCount() {
        TestWindow test;
        test.openText(chainModel(10));
        test.press(Qt::Key_F10);
        for (int press = 0; press < 4; ++press) {
            QTest::keyClick(&test.window, Qt::Key_F10);
        }
        test.settle();
        QCOMPARE(test.currentName(), "n3");
    }

    void stepsThroughThePassesOfASum() {
        TestWindow test;
        test.openText(sumModel(33));
        test.press(Qt::Key_F10, {}, 2);
        test.press(Qt::Key_F11);
        QCOMPARE(test.text("status"), "Paused inside node 2 of 3, sum · pass 1 of 5");
        for (const size_t inputs : {16, 8, 9, 2}) {
            QCOMPARE(test.session.currentPass()->inputs.size(), inputs);
            test.press(Qt::Key_F10);
        }
        test.press(Qt::Key_F7);
        QCOMPARE(test.session.position().pass, 3);
        test.press(Qt::Key_F11, Qt::ShiftModifier);
        QCOMPARE(test.text("status"), "Paused after node 2 of 3, sum");
    }

    void stepsIntoALoopAndShowsItsIteration() {
        TestWindow test;
        test.openText(whileModel());
        test.press(Qt::Key_F10);
        test.press(Qt::Key_F11);
        QCOMPARE(test.text("status"), "Paused after i · in loop #0");
        test.clickButton("Out");
        QCOMPARE(test.currentName(), "loop");
    }

    void runsToTheSelectedNodeInEitherDirection() {
        TestWindow test;
        test.openText(chainModel(6));
        for (const char* name : {"n4", "n1", "n3"}) {
            test.select(name);
            test.press(Qt::Key_F10, Qt::ControlModifier);
            QCOMPARE(test.currentName(), name);
        }
    }

    void theScrubberCoversWhatHasNotRunYet() {
        TestWindow test;
        test.openText(chainModel(9));
        auto* scrubber = test.find<QSlider>("scrubber");
        test.click(scrubber, scrubber->rect().center());
        QCOMPARE(test.currentName(), "n3");
        test.click(scrubber, {scrubber->width() - 2, scrubber->height() / 2});
        QCOMPARE(test.currentName(), "n8");
        test.click(scrubber, {1, scrubber->height() / 2});
        QCOMPARE(test.session.position().step, -1);
    }

    void playsUntilABreakpoint() {
        TestWindow test;
        test.openText(chainModel(8));
        test.select("n4");
        test.press(Qt::Key_F9);
        test.choose(test.find<theme::DropDown>("speed"), "30/s");
        test.press(Qt::Key_F6);
        QTRY_VERIFY(!test.session.isRunning());
        QCOMPARE(test.text("status"), "Breakpoint at node 6 of 9, n4");
    }

    void pausesARunThatWouldNeverEnd() {
        TestWindow test;
        std::string endless = whileModel();
        endless.replace(endless.find("float_val: 3"), 12, "float_val: inf");
        test.openText(endless);
        test.press(Qt::Key_F10);
        QTest::keyClick(&test.window, Qt::Key_F5);
        QTRY_VERIFY(test.session.trace().size() > 100);
        test.press(Qt::Key_F5);
        QVERIFY2(test.text("status").startsWith("Paused after"), qPrintable(test.text("status")));
        QVERIFY(!test.session.controller().history().finished());
    }

    void switchingBackendKeepsThePosition() {
        TestWindow test;
        test.openText(sumModel(3));
        test.press(Qt::Key_F10, {}, 2);
        QCOMPARE(test.session.currentStep()->calls.front().placement, Placement::Shader);
        test.choose(test.find("backendButton"), "On the CPU");
        QCOMPARE(test.session.backend(), BackendKind::Cpu);
        QCOMPARE(test.currentName(), "sum");
        QCOMPARE(test.session.currentStep()->calls.front().placement, Placement::Cpu);
    }

    void findsTheFirstNan() {
        TestWindow test;
        test.openText(logOfZeroModel());
        test.press(Qt::Key_F8);
        QCOMPARE(test.currentName(), "log");
        QVERIFY2(test.banner().contains("Log(0) = −inf"), qPrintable(test.banner()));
        QVERIFY(test.session.picked()->tensor == test.session.currentStep()->outputs.front());

        test.openText(sumModel(2));
        test.press(Qt::Key_F8);
        QCOMPARE(test.banner(), "No NaN or infinity arises in this run.");
    }

    /// Whatever is pressed, however soon, the window comes to rest and then runs right.
    void survivesCommandsInAnyOrder() {
        TestWindow test;
        const QStringList models{
            test.write("sum.pbtxt", sumModel(17)), test.write("loop.pbtxt", whileModel()),
            test.write("branch.pbtxt", branchModel()), test.write("log.pbtxt", logOfZeroModel()),
            test.write("odd.pbtxt", chainModel(3) + textNode("y", "Odd", {"n2"}))};
        const QList<QKeySequence> keys{{"F5"},     {"F6"},        {"F7"},       {"F8"},
                                       {"F9"},     {"F10"},       {"F10"},      {"F11"},
                                       {"F11"},    {"Shift+F11"}, {"Shift+F5"}, {"Ctrl+F10"},
                                       {"Ctrl+D"}, {"Ctrl+R"},    {"Ctrl+1"},   {"Ctrl+2"}};
        const QList<QDockWidget*> docks = test.window.findChildren<QDockWidget*>();
        QRandomGenerator random(7);
        const auto any = [&](const auto& list) { return list[random.bounded(list.size())]; };
        for (int action = 0; action < 1500; ++action) {
            QApplication::setActiveWindow(&test.window);
            const int choice = random.bounded(30);
            if (choice == 0) {
                test.session.document().open(any(models).toStdString());
            } else if (choice == 1) {
                test.session.settings().setOnCpu(random.bounded(2) == 0);
            } else if (choice == 2) {
                test.session.controller().seek(random.bounded(40));
            } else if (choice == 3) {
                test.session.controller().runOnly({mainGraph, test.session.model() ? 0 : noNode});
            } else if (choice < 7) {
                emit test.session.panelRequested(any(docks)->objectName());
            } else {
                QTest::keySequence(&test.window, any(keys));
            }
            QTest::qWait(random.bounded(3));
            QVERIFY(test.session.position().step < std::ssize(test.session.trace()));
        }
        test.session.controller().pause();
        test.settle();
        test.open(models.front());
        test.press(Qt::Key_F5);
        QVERIFY(std::abs(test.tensorOf("y").number(0) - 17 * test.tensorOf("x").number(0)) < 1e-4);
    }

    void aLostContextEndsTheRunAndTheNextGetsANewOne() {
        TestWindow test;
        std::atomic<bool> lost = true;
        std::atomic<int> contexts = 0;
        Session session({[&] {
            ++contexts;
            return std::make_unique<FailingBackend>(lost);
        }});
        session.document().open(test.write("m.pbtxt", chainModel(3)).toStdString());
        QTRY_VERIFY(session.plan() != nullptr);
        session.controller().run();
        QTRY_VERIFY(session.isIdle());
        QCOMPARE(session.controller().halt().error->kind(), Error::Kind::Machine);

        lost = false;
        session.controller().run();
        QTRY_VERIFY(session.isIdle());
        QCOMPARE(session.controller().halt().reason, Halt::Reason::Finished);
        QCOMPARE(contexts.load(), 2);
    }
};

KERNELSCOPE_TEST(WindowSteppingTest)

} // namespace kernelscope::testing

#include "stepping_test.moc"
