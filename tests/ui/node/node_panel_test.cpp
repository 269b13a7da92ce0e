#include "tests/support/registry.h"
#include "tests/ui/support/test_window.h"
#include "ui/node/detail_table.h"
#include "ui/node/node_panel.h"

#include <QLabel>
#include <QTest>

namespace kernelscope {

using testing::rowsOf;
using testing::TestWindow;

class NodePanelTest : public QObject {
    Q_OBJECT

private slots:
    void listsInputsWeightsOutputsAndAttributes() {
        TestWindow ui({.withGl = false});
        ui.open(":/samples/mirror.pbtxt");
        const auto* table = ui.find<DetailTable>({}, ui.panel<NodePanel>("Node"));
        ui.select("filters");
        const QStringList rows = rowsOf(table);
        QVERIFY(rows.contains("input | blend | float32 1×256×256×3"));
        QVERIFY(rows.contains("output | filters | float32 1×254×254×8"));
        QVERIFY(rows.contains("padding | VALID | "));
        const qsizetype filter = rows.indexOf("filter | filters/weights | float32 3×3×3×8");
        QVERIFY2(rows.value(filter + 1).contains("min −3    max 3"), qPrintable(rows.join('\n')));
    }

    void linksAreFollowedByClickAndByEnter() {
        TestWindow ui({.withGl = false});
        ui.openSample();
        auto* table = ui.find<DetailTable>({}, ui.panel<NodePanel>("Node"));
        ui.select("features");
        ui.click(table->viewport(), table->visualRect(table->model()->index(1, 1)).center());
        QCOMPARE(ui.selectedName(), "filters");
        table->setFocus();
        ui.press(Qt::Key_Home, Qt::ControlModifier);
        ui.press(Qt::Key_Down);
        ui.press(Qt::Key_Return);
        QCOMPARE(ui.selectedName(), "blend");
    }

    void repeatedOperandsTakeOneRow() {
        TestWindow ui({.withGl = false});
        ui.openSample();
        const auto* table = ui.find<DetailTable>({}, ui.panel<NodePanel>("Node"));
        ui.select("blend");
        QCOMPARE(rowsOf(table).filter("| image |").size(), 1);
        QVERIFY(rowsOf(table).filter("| mirror |").front().contains("×9"));
    }

    void explainsABrokenNode() {
        TestWindow ui({.withGl = false});
        ui.openText(R"(node { name: "a" op: "Neg" input: "nowhere" })");
        const auto* panel = ui.panel<NodePanel>("Node");
        ui.select("a");
        QVERIFY(ui.text("problem", panel).contains("nowhere"));
        QCOMPARE(rowsOf(ui.find<DetailTable>({}, panel)).filter("missing from the file").size(), 1);
    }
};

KERNELSCOPE_TEST(NodePanelTest)

} // namespace kernelscope

#include "node_panel_test.moc"
