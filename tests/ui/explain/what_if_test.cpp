#include "core/tensor/npy.h"
#include "tests/support/registry.h"
#include "tests/ui/support/tensor_window.h"

#include <QTest>

namespace kernelscope {

using namespace testing;

class WhatIfTest : public QObject {
    Q_OBJECT

private slots:
    void zeroesAChannelUntilItIsUndone() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("out");
        const std::vector<double> before = test.tensorOf("out").toDoubles();
        test.select("conv");
        test.clickElement({0, 1, 1, 2});
        test.choose(test.find("whatIfMenu"), "Zero channel 2");

        std::vector<double> expected = before;
        for (size_t index = 2; index < expected.size(); index += 4) {
            expected[index] = 0;
        }
        QVERIFY(expected != before);
        QCOMPARE(test.tensorOf("out").toDoubles(), expected);
        QCOMPARE(test.picture().drawing().tensor.toDoubles(), expected);
        QCOMPARE(test.text("replaced"), "conv is replaced");
        QCOMPARE(test.captions().front(), "output · conv (replaced)");

        test.click(test.find("undoReplacement"));
        QCOMPARE(test.tensorOf("out").toDoubles(), before);
        QVERIFY(!test.find("replaced")->isVisible());
    }

    void replacesAWeight() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("out");
        test.select("weights");
        test.choose(test.find("whatIfMenu"), "Zero all of it");
        QCOMPARE(test.tensorOf("out").number(7), 1.5);
        QCOMPARE(test.picture().drawing().tensor.number(0), 0.0);
    }

    void replacesFromAFileAndRefusesAnotherShape() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("flip");
        const auto replaceWith = [&](const QString& name, const Tensor& value) {
            test.choose(test.find("whatIfMenu"), "Replace it from a file…");
            test.answerFileDialog(test.write(name, encodeNpy(value)));
        };
        replaceWith("small.npy", ramp({5}));
        QVERIFY2(test.banner().contains("small.npy"), qPrintable(test.banner()));
        QVERIFY(test.session.replacements().empty());

        replaceWith("zeros.npy", ramp({1, 8, 8, 3}, 0));
        QCOMPARE(test.currentName(), "flip");
        test.press(Qt::Key_F10);
        QCOMPARE(test.tensorOf("conv").number(7), 1.5);
    }
};

KERNELSCOPE_TEST(WhatIfTest)

} // namespace kernelscope

#include "what_if_test.moc"
