#include "core/support/error.h"
#include "tests/support/registry.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QTest>
#include <QTextDocument>

namespace kernelscope::testing {

class FormatTest : public QObject {
    Q_OBJECT

private slots:
    void choosesUnitsAfterRounding() {
        QCOMPARE(formatBytes(512), "512 B");
        QCOMPARE(formatBytes(3'670'016), "3.5 MB");
        QCOMPARE(formatTime(0.042), "42 µs");
        QCOMPARE(formatTime(0.9999), "1.0 ms");
        QCOMPARE(formatTime(999.9), "1.00 s");
        QCOMPARE(formatMagnitude(999'900), "1.0 M");
        QCOMPARE(formatCount(12'480, "pass", "passes"), "12,480 passes");
    }

    void writesNumbersForPeople() {
        QCOMPARE(formatNumber(-3.4123), "−3.41");
        QCOMPARE(formatNumber(123'456), "123456");
        QCOMPARE(formatNumber(-INFINITY), "−inf");
        QCOMPARE(formatNumber(NAN), "NaN");
    }

    void makesSentencesOfErrors() {
        QCOMPARE(formatError(Error("it is empty").inFile("/a/m.pb")), "m.pb: It is empty.");
        QCOMPARE(formatError(Error("it failed").atNode("add")), "Node 'add': it failed.");
    }

    void keepsMarkupAsText() {
        QTextDocument document;
        document.setHtml(theme::plainToolTip("<b>a</b> & b"));
        QCOMPARE(document.toPlainText(), "<b>a</b> & b");
    }
};

KERNELSCOPE_TEST(FormatTest)

} // namespace kernelscope::testing

#include "format_test.moc"
