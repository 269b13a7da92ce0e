#include "tests/support/registry.h"
#include "tests/ui/support/tensor_window.h"
#include "ui/tensor/annotator.h"
#include "ui/tensor/histogram_view.h"
#include "ui/tensor/link_button.h"
#include "ui/tensor/slice_bar.h"

#include <QApplication>
#include <QMenu>
#include <QSpinBox>
#include <QTest>
#include <QToolButton>

namespace kernelscope {

using namespace testing;

namespace {

const View& viewOf(const TensorWindow& test) {
    return test.picture().drawing().arrangement.view();
}

void turnWheel(TensorWindow& test, QPoint point, int notches) {
    QWheelEvent wheel(point, test.picture().mapToGlobal(point), {}, {0, 120 * notches}, {}, {},
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(&test.picture(), &wheel);
    test.settle();
}

/// Notes what a picture holds each time that it is painted.
class PaintLog : public QObject {
public:
    explicit PaintLog(PictureView& view) : view_(view) { view.installEventFilter(this); }

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Paint) {
            ++(view_.isBehind() || view_.drawing().image.isNull() ? unfinished : finished);
        }
        return false;
    }

    int finished = 0;
    int unfinished = 0;

private:
    PictureView& view_;
};

} // namespace

/// Layouts, colours and zoom.
class ViewingTest : public QObject {
    Q_OBJECT

private slots:
    void aChannelSurvivesStepsAndAPhotoStaysInColour() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("conv");
        test.press(Qt::Key_BracketRight, {}, 4);
        test.press(Qt::Key_BracketLeft);
        QCOMPARE(viewOf(test).mode, View::Mode::Channel);
        QCOMPARE(viewOf(test).position[3], 2);

        test.press(Qt::Key_F7);
        QCOMPARE(viewOf(test).mode, View::Mode::Rgb);
        test.press(Qt::Key_F10, {}, 2);
        QCOMPARE(test.text("tensorName"), "out");
        QCOMPARE(viewOf(test).position[3], 2);
        test.choose(test.find("layoutMenu"), "Channels");
        QCOMPARE(viewOf(test).mode, View::Mode::Grid);
    }

    void aDoubleClickOpensATile() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("conv");
        QTest::mouseDClick(&test.picture(), Qt::LeftButton, {}, test.pointOf({0, 3, 3, 3}));
        test.settle();
        QCOMPARE(viewOf(test).mode, View::Mode::Channel);
        QCOMPARE(viewOf(test).position[3], 3);
    }

    void pickersReachEveryAxis() {
        TensorWindow test;
        test.showConstant(ramp({3, 2, 5, 5, 6}));
        const auto pickers = test.find<SliceBar>()->findChildren<QSpinBox*>();
        QCOMPARE(pickers.size(), 2);
        test.type(pickers[0], "2");
        test.hover({2, 0, 1, 1, 1});
        QCOMPARE(test.picture().readout(), "[2, 0, 1, 1, 1] = 637");

        QMenu* menu = test.find<QToolButton>("layoutMenu")->menu();
        menu->popup({100, 100});
        QMenu* rows = menu->findChild<QMenu*>();
        rows->popup({300, 100});
        QTest::mouseClick(rows, Qt::LeftButton, {},
                          rows->actionGeometry(rows->actions().front()).center());
        menu->hide();
        test.settle();
        QCOMPARE(viewOf(test).rows, 0);
        QCOMPARE(test.picture().drawing().arrangement.down().cells, 3);
    }

    void zoomsAboutThePointerUntilNumbersAppearThenPansAndFits() {
        TensorWindow test;
        test.showConstant(ramp({40, 40}));
        const auto showsNumbers = [&] {
            return Annotator::showsNumbers(test.picture().drawing().arrangement,
                                           test.picture().viewport());
        };
        QVERIFY(!showsNumbers());
        const QPoint point = test.pointOf({15, 25});
        const QPointF before = test.picture().viewport().toCells(QPointF(point));
        turnWheel(test, point, 8);
        QVERIFY(showsNumbers());
        QVERIFY((test.picture().viewport().toCells(QPointF(point)) - before).manhattanLength() <
                1e-6);

        const QPoint start = test.pointOf({15, 25});
        test.dragAcross(&test.picture(), start, start + QPoint(-40, 30));
        QCOMPARE(test.pointOf({15, 25}), start + QPoint(-40, 30));
        QVERIFY(!test.picture().pick());

        test.picture().setFocus();
        test.press(Qt::Key_Space);
        QCOMPARE(test.pointOf({15, 25}), point);
        test.press(Qt::Key_Plus);
        QCOMPARE(test.picture().zoom().factor, 2.0);
        test.choose("Tensor", "Fit the picture");
        QCOMPARE(test.picture().zoom().factor, 1.0);
    }

    void theZoomStaysOnlyWhileThePictureKeepsItsProportions() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("image");
        test.picture().setFocus();
        test.press(Qt::Key_Plus);
        test.press(Qt::Key_F10);
        QCOMPARE(test.picture().zoom().factor, 2.0);
        test.press(Qt::Key_F10);
        QCOMPARE(test.picture().zoom().factor, 1.0);
    }

    void theHistogramsHandlesSetTheRange() {
        TensorWindow test;
        test.showConstant(ramp({10, 10}, 1));
        test.choose(test.find("colourMenu"), "Grey");
        auto* histogram = test.find<HistogramView>();
        QCOMPARE(histogram->range(), (ValueRange{0, 99}));
        QVERIFY(qRed(test.colourOf({6, 0})) < 200);

        test.dragAcross(histogram, QPoint(histogram->positionOf(99), 20),
                        QPoint(histogram->positionOf(50), 20));
        QVERIFY(std::abs(test.picture().drawing().colouring.range.high - 50) < 1);
        QCOMPARE(test.colourOf({6, 0}), qRgb(255, 255, 255));

        histogram->setFocus();
        test.press(Qt::Key_Down);
        test.press(Qt::Key_Right);
        QVERIFY(test.picture().drawing().colouring.range.low > 1);
        test.press(Qt::Key_Home);
        QCOMPARE(histogram->range(), (ValueRange{0, 99}));
    }

    void marksNaNAndInfinityEvenWhenSmallerThanAPixel() {
        std::vector<double> values(2 * 9000, 1);
        values[4001] = NAN;
        values[15000] = INFINITY;
        TensorWindow test;
        test.showConstant(Tensor::fromDoubles({DType::Float32, {2, 9000}}, values));
        const QImage screen = test.picture().grab().toImage();
        const auto isNear = [&](const Ints& coordinates, QRgb colour) {
            const QImage strip =
                screen.copy(test.pointOf(coordinates).x() - 6, 0, 12, screen.height());
            const auto* pixels = reinterpret_cast<const QRgb*>(strip.constBits());
            return std::count(pixels, pixels + 12 * strip.height(), colour) > 0;
        };
        QVERIFY(isNear({0, 4001}, nanColour));
        QVERIFY(isNear({1, 6000}, infinityColour));

        auto* count = test.find<LinkButton>("nonFinite");
        QCOMPARE(count->caption(), "× 1 NaN    ○ 1 infinity");
        test.click(count);
        QCOMPARE(test.picture().pick(), 4001);
    }

    void laysChannelsOverThePhoto() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("conv");
        const QRgb plain = test.colourOf({0, 4, 4, 0});
        test.choose(test.find("colourMenu"), "Over the input photo");
        QVERIFY(test.colourOf({0, 4, 4, 0}) != plain);
        test.choose(test.find("colourMenu"), "Over the input photo");
        QCOMPARE(test.colourOf({0, 4, 4, 0}), plain);
    }

    void noHalfFinishedPictureIsPaintedBetweenSteps() {
        TensorWindow test;
        test.openConvolution();
        test.runTo("image");
        PaintLog log(test.picture());
        test.press(Qt::Key_F10, {}, 3);
        test.press(Qt::Key_F7, {}, 3);
        QVERIFY(log.finished >= 6);
        QCOMPARE(log.unfinished, 0);
    }

    void twoPicturesCanShareAZoom() {
        TensorWindow test;
        PictureView a(test.session);
        PictureView b(test.session);
        connect(&a, &PictureView::zoomChanged, &b, &PictureView::setZoom);
        connect(&b, &PictureView::zoomChanged, &a, &PictureView::setZoom);
        a.setTensor(ramp({64, 64}));
        b.setTensor(ramp({64, 64}, -1));
        test.settle();
        QTest::keyClick(&b, Qt::Key_Plus);
        test.settle();
        QCOMPARE(a.zoom().factor, 2.0);
        QCOMPARE(a.drawing().area, b.drawing().area);
    }
};

KERNELSCOPE_TEST(ViewingTest)

} // namespace kernelscope

#include "viewing_test.moc"
