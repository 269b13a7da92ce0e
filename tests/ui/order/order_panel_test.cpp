#include "tests/support/debug_models.h"
#include "tests/support/registry.h"
#include "tests/ui/support/test_window.h"
#include "ui/order/order_delegate.h"
#include "ui/order/order_model.h"

#include <QAbstractItemModelTester>
#include <QTableView>
#include <QTest>

namespace kernelscope::testing {
namespace {

/// The panel's view, with its model under Qt's tester.
struct OrderList {
    explicit OrderList(TestWindow& test)
        : view(test.find<QTableView>({}, test.find("Order"))),
          model(qobject_cast<OrderModel*>(view->model())), tester(model) {}

    OrderDelegate::Areas areas(int row) const {
        return static_cast<OrderDelegate*>(view->itemDelegate())
            ->areasOf(model->rowAt(row), view->visualRect(model->index(row)));
    }

    QTableView* view;
    OrderModel* model;
    QAbstractItemModelTester tester;
};

} // namespace

class OrderPanelTest : public QObject {
    Q_OBJECT

private slots:
    void listsTheOrderWithoutConstants() {
        TestWindow test;
        const OrderList list(test);
        test.openText(logOfZeroModel());
        const QStringList order{"x · Input", "shifted · Sub", "relu · Relu", "log · Log",
                                "y · Mul"};
        for (int steps = 0; steps <= order.size(); ++steps) {
            QCOMPARE(rowsOf(list.view), order);
            QCOMPARE(list.model->rowOf(test.session.position()), steps - 1);
            test.press(Qt::Key_F10);
        }
    }

    void aClickSelectsAndADoubleClickRuns() {
        TestWindow test;
        const OrderList list(test);
        test.openText(logOfZeroModel());
        test.click(list.view->viewport(), list.areas(3).title.center());
        QCOMPARE(test.selectedName(), "log");
        QCOMPARE(test.currentName(), "");
        QTest::mouseDClick(list.view->viewport(), Qt::LeftButton, {}, list.areas(3).title.center());
        test.settle();
        QCOMPARE(test.currentName(), "log");

        list.view->setFocus();
        test.press(Qt::Key_Up);
        QCOMPARE(test.selectedName(), "relu");
        test.press(Qt::Key_Return);
        QCOMPARE(test.currentName(), "relu");
    }

    void aClickInTheGutterSetsABreakpoint() {
        TestWindow test;
        const OrderList list(test);
        test.openText(logOfZeroModel());
        test.click(list.view->viewport(), list.areas(2).breakpoint.center());
        test.press(Qt::Key_F5);
        QCOMPARE(test.currentName(), "relu");
        test.press(Qt::Key_F5);
        QCOMPARE(test.currentName(), "y");
    }

    void opensIntoPasses() {
        TestWindow test;
        const OrderList list(test);
        test.openText(sumModel(17));
        test.press(Qt::Key_F5);
        QCOMPARE(rowsOf(list.view),
                 (QStringList{"x · Input", "sum · AddN", "pass 1 of 3 · 8 inputs",
                              "pass 2 of 3 · 9 inputs", "pass 3 of 3 · 2 inputs", "y · Identity"}));
        test.click(list.view->viewport(), list.areas(3).title.center());
        QCOMPARE(test.session.position().pass, 1);
        test.click(list.view->viewport(), list.areas(1).opener.center());
        QCOMPARE(list.model->rowCount(), 3);
    }

    void listsEachIterationOfALoop() {
        TestWindow test;
        const OrderList list(test);
        test.openText(whileModel());
        test.press(Qt::Key_F5);
        QCOMPARE(rowsOf(list.view).count("twice · AddV2"), 3);
        const int first = static_cast<int>(rowsOf(list.view).indexOf("twice · AddV2"));
        list.view->scrollToTop();
        test.click(list.view->viewport(), list.areas(first).title.center());
        QCOMPARE(test.text("status"), "Paused after twice · in loop #0");
    }
};

KERNELSCOPE_TEST(OrderPanelTest)

} // namespace kernelscope::testing

#include "order_panel_test.moc"
