#include "core/picture/arrangement.h"

#include "core/picture/outline.h"
#include "tests/support/registry.h"

#include <QTest>

#include <random>

namespace kernelscope {
namespace {

using Mode = View::Mode;

/// The mode, then the axes of rows, columns, channels and filters: "grid 1 2 3".
QString describe(const Shape& shape, ViewHint hint = ViewHint::None) {
    const View view = defaultView(shape, hint);
    QString text =
        QStringList{"rgb", "plane", "grid", "filters", "bars"}[static_cast<int>(view.mode)];
    for (const int axis : {view.rows, view.columns, view.channels, view.filters}) {
        text += axis == noAxis ? QString() : QString(" %1").arg(axis);
    }
    return text;
}

/// Any shape, in any view that the menus can reach.
Arrangement randomArrangement(std::mt19937& random) {
    Ints sizes(random() % 6);
    std::ranges::generate(sizes, [&] { return 1 + random() % 5; });
    const Shape shape(sizes);
    View view = defaultView(shape, random() % 2 == 0 ? ViewHint::Weights : ViewHint::None);
    for (int View::*role : {&View::rows, &View::columns, &View::channels}) {
        if (shape.rank() > 0 && random() % 3 == 0) {
            view = withAxis(shape, view, role, static_cast<int>(random() % shape.rank()));
        }
    }
    const std::vector<Mode> modes = modesFor(shape, view);
    view.mode = modes[random() % modes.size()];
    view.position = shape.coordinatesOf(static_cast<int64_t>(random() % shape.count()));
    return {shape, view, 0.5 + static_cast<double>(random() % 4)};
}

} // namespace

class ArrangementTest : public QObject {
    Q_OBJECT

private slots:
    void imagesAreRecognisedInEitherLayout() {
        QCOMPARE(describe({1, 224, 160, 3}), "rgb 1 2 3");
        QCOMPARE(describe({1, 3, 224, 160}), "rgb 2 3 1");
        QCOMPARE(describe({224, 160, 3}), "rgb 0 1 2");
        QCOMPARE(describe({1, 7, 7, 512}), "grid 1 2 3");
        QCOMPARE(describe({1, 3, 3, 64}), "grid 1 2 3");
        QCOMPARE(describe({1, 512, 7, 7}), "grid 2 3 1");
        QCOMPARE(describe({1, 16, 16, 16}), "grid 1 2 3");
        QCOMPARE(describe({1, 16, 24, 32}, ViewHint::ChannelsFirst), "grid 2 3 1");
        QCOMPARE(describe({3, 28, 28, 1}), "plane 1 2 3");
        QCOMPARE(describe({2, 5, 9, 9, 8}), "grid 2 3 4");
    }

    void axesOfOneAreLookedThrough() {
        QCOMPARE(describe({}), "plane");
        QCOMPARE(describe({1, 1, 1, 1001}), "bars 3");
        QCOMPARE(describe({1, 896, 16}), "plane 1 2");
        QCOMPARE(describe({1, 1, 17, 3}), "plane 2 3");
    }

    void filtersAreRecognisedInEachLayout() {
        QCOMPARE(describe({3, 3, 3, 8}, ViewHint::Weights), "filters 0 1 2 3");
        QCOMPARE(describe({5, 5, 32, 1}, ViewHint::Weights), "filters 0 1 2 3");
        QCOMPARE(describe({64, 3, 7, 7}, ViewHint::Weights), "filters 2 3 1 0");
        QCOMPARE(describe({32, 3, 3, 16}, ViewHint::Weights), "filters 1 2 3 0");
        QCOMPARE(describe({1, 1, 16, 96}, ViewHint::Weights), "plane 2 3");
    }

    void aGridWrapsToFillItsFrame() {
        const Shape shape{1, 32, 32, 8};
        QCOMPARE(Arrangement(shape, defaultView(shape), 2).across().tiles, 4);
        QCOMPARE(Arrangement(shape, defaultView(shape), 0.5).across().tiles, 2);
    }

    void gapsAndMissingTilesHoldNothing() {
        const Shape shape{1, 10, 10, 5};
        const Arrangement arrangement(shape, defaultView(shape), 1.5);
        QCOMPARE(arrangement.across().tiles, 3);
        QVERIFY(!arrangement.indexAt({10 + arrangement.across().gap / 2, 1}));
        QVERIFY(!arrangement.indexAt(arrangement.tileRect(5).center()));
        QVERIFY(!arrangement.indexAt({-0.1, 0}));
        QCOMPARE(arrangement.indexAt(arrangement.tileRect(4).topLeft() + QPointF(2.5, 1.5)),
                 shape.indexOf({0, 1, 2, 4}));
        QVERIFY(!Arrangement().indexAt({0.5, 0.5}));
    }

    void neighboursCrossGapsAndStopAtEdges() {
        const Shape shape{1, 10, 10, 5};
        const Arrangement arrangement(shape, defaultView(shape), 1.5);
        const int64_t corner = shape.indexOf({0, 9, 9, 1});
        QCOMPARE(arrangement.neighbourOf(corner, 1, 0), shape.indexOf({0, 9, 0, 2}));
        QCOMPARE(arrangement.neighbourOf(corner, 0, 1), shape.indexOf({0, 0, 9, 4}));
        QCOMPARE(arrangement.neighbourOf(corner, 1, 1), corner);
        QCOMPARE(arrangement.neighbourOf(0, -1, -1), 0);
    }

    void cellsAndElementsMapBothWays() {
        std::mt19937 random(2);
        for (int trial = 0; trial < 300; ++trial) {
            const Arrangement arrangement = randomArrangement(random);
            const Shape& shape = arrangement.shape();
            int64_t shown = 0;
            for (int64_t index = 0; index < shape.count(); ++index) {
                const View holding = showing(shape, arrangement.view(), index);
                QVERIFY(Arrangement(shape, holding).cellOf(index));
                if (const std::optional<QRectF> cell = arrangement.rectOf(index)) {
                    const int64_t colour =
                        arrangement.isColoured()
                            ? shape.coordinatesOf(index)[arrangement.view().channels]
                            : 0;
                    QCOMPARE(arrangement.indexAt(cell->center()),
                             index - colour * arrangement.colourStride());
                    shown += colour == 0 ? 1 : 0;
                }
            }
            QCOMPARE(shown, arrangement.tileCount() * arrangement.across().cells *
                                arrangement.down().cells);
        }
    }

    void aWindowIsOutlinedAsOneRectangle() {
        const Shape shape{1, 8, 8, 3};
        Ints window;
        for (int64_t tap = 0; tap < 18; ++tap) {
            window.push_back(shape.indexOf({0, 2 + tap / 9, 4 + tap / 3 % 3, tap % 3}));
        }
        QCOMPARE(outlineOf({shape, defaultView(shape)}, window), std::vector{QRectF(4, 2, 3, 2)});
    }

    void anOutlineCoversExactlyItsCells() {
        std::mt19937 random(3);
        for (int trial = 0; trial < 100; ++trial) {
            const Arrangement arrangement = randomArrangement(random);
            Ints indices;
            for (int64_t index = 0; index < arrangement.shape().count(); ++index) {
                const std::optional<Arrangement::Cell> cell = arrangement.cellOf(index);
                if (cell && arrangement.indexOf(*cell) == index && random() % 3 > 0) {
                    indices.push_back(index);
                }
            }
            const std::vector<QRectF> outline = outlineOf(arrangement, indices);
            double area = 0;
            for (const QRectF& piece : outline) {
                area += piece.width() * piece.height();
            }
            QCOMPARE(std::lround(area), std::ssize(indices));
            for (const int64_t index : indices) {
                const QPointF middle = arrangement.rectOf(index)->center();
                QVERIFY(std::ranges::any_of(
                    outline, [&](const QRectF& piece) { return piece.contains(middle); }));
            }
        }
    }
};

KERNELSCOPE_TEST(ArrangementTest)

} // namespace kernelscope

#include "arrangement_test.moc"
