#include "core/picture/picture.h"

#include "core/picture/csv.h"
#include "core/picture/render.h"
#include "tests/support/registry.h"

#include <QBuffer>
#include <QTest>

#include <cmath>

namespace kernelscope {
namespace {

template <typename Value>
Tensor tensorOf(const Shape& shape, Value valueAt, DType dtype = DType::Float32) {
    std::vector<double> values(shape.count());
    for (int64_t index = 0; index < shape.count(); ++index) {
        values[index] = static_cast<double>(valueAt(shape.coordinatesOf(index)));
    }
    return Tensor::fromDoubles({dtype, shape}, values);
}

ValueRange rangeOf(const Tensor& tensor, ColourMap map = ColourMap::Lagoon) {
    return automaticRange(tensor, {tensor.shape(), defaultView(tensor.shape())}, map);
}

/// One pixel for each cell.
QImage cellsOf(const Tensor& tensor, const Colouring& colouring) {
    const auto arrangement =
        Arrangement(tensor.shape(), defaultView(tensor.shape())).withWholeGaps();
    return renderCells(tensor, arrangement, colouring, {{}, arrangement.size()},
                       arrangement.size().toSize());
}

QByteArray csvOf(const Tensor& tensor) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    writeCsv(buffer, tensor);
    return buffer.data();
}

} // namespace

class PictureTest : public QObject {
    Q_OBJECT

private slots:
    void aPhotoComesBackExactlyFromEitherLayout() {
        const auto level = [](int64_t y, int64_t x, int64_t colour) {
            return static_cast<int>((y + 2 * x + 90 * colour) % 256);
        };
        const Tensor last = tensorOf(
            {1, 130, 140, 3}, [&](const Ints& at) { return level(at[1], at[2], at[3]) / 255.0; });
        const Tensor first = tensorOf(
            {1, 3, 130, 140}, [&](const Ints& at) { return level(at[2], at[3], at[1]); },
            DType::UInt8);
        QImage expected(140, 130, QImage::Format_ARGB32_Premultiplied);
        for (int y = 0; y < 130; ++y) {
            for (int x = 0; x < 140; ++x) {
                expected.setPixel(x, y, qRgb(level(y, x, 0), level(y, x, 1), level(y, x, 2)));
            }
        }
        QCOMPARE(renderPicture(last), expected);
        QCOMPARE(renderPicture(first), expected);
    }

    void valuesTakeTheirMapsColoursAndNonFiniteOnesAreMarked() {
        const Tensor tensor =
            Tensor::fromDoubles({DType::Float32, {2, 3}}, {-5, 0.5, 9, NAN, INFINITY, -INFINITY});
        const QImage image = cellsOf(tensor, {ColourMap::Ember, {0, 1}});
        const ColourTable& table = colourTable(ColourMap::Ember);
        QCOMPARE(image.pixel(0, 0), table[0]);
        QCOMPARE(image.pixel(1, 0), table[128]);
        QCOMPARE(image.pixel(2, 0), table[255]);
        QCOMPARE(image.pixel(0, 1), nanColour);
        QCOMPARE(image.pixel(1, 1), infinityColour);
        QCOMPARE(image.pixel(2, 1), infinityColour);
    }

    void sequentialMapsGrowLighter() {
        for (const ColourMap map : {ColourMap::Lagoon, ColourMap::Ember, ColourMap::Grey}) {
            const ColourTable& table = colourTable(map);
            for (size_t level = 16; level < table.size(); ++level) {
                QVERIFY(qGray(table[level]) > qGray(table[level - 16]));
            }
        }
    }

    void eachTileCanHaveItsOwnRange() {
        const Tensor tensor =
            tensorOf({1, 4, 4, 2}, [](const Ints& at) { return at[2] + 100 * at[3]; });
        const QImage image = cellsOf(tensor, {ColourMap::Grey, {}, true});
        QCOMPARE(image.size(), QSize(9, 4));
        QCOMPARE(image.copy(0, 0, 4, 4), image.copy(5, 0, 4, 4));
        QCOMPARE(image.pixel(3, 0), qRgb(255, 255, 255));
        QCOMPARE(qAlpha(image.pixel(4, 0)), 0);
    }

    void aBackdropShowsThroughLowValues() {
        QImage photo(2, 1, QImage::Format_RGB32);
        photo.setPixel(0, 0, qRgb(255, 0, 0));
        photo.setPixel(1, 0, qRgb(0, 0, 255));
        const QImage image =
            cellsOf(Tensor::zeros({DType::Float32, {4, 4}}), {ColourMap::Grey, {}, false, photo});
        QVERIFY(qRed(image.pixel(1, 2)) > 150 && qBlue(image.pixel(1, 2)) < 20);
        QVERIFY(qBlue(image.pixel(2, 2)) > 150 && qRed(image.pixel(2, 2)) < 20);
    }

    void theAutomaticRangeLeavesOutOutliersButNotAPeak() {
        const auto spiked = [](double background) {
            return tensorOf({40, 50}, [=](const Ints& at) {
                return at == Ints{3, 3} ? 100 : background * static_cast<double>(at[1]);
            });
        };
        QCOMPARE(rangeOf(spiked(1)), (ValueRange{0, 49}));
        QCOMPARE(rangeOf(spiked(0)), (ValueRange{0, 100}));
        QCOMPARE(rangeOf(spiked(1), ColourMap::Diverging), (ValueRange{-49, 49}));
    }

    void aConstantStillHasARange() {
        QCOMPARE(rangeOf(Tensor::zeros({DType::Float32, {3, 3}})), (ValueRange{0, 1}));
        QCOMPARE(rangeOf(Tensor::scalar(DType::Float32, -2)), (ValueRange{-2, 0}));
        QCOMPARE(rangeOf(Tensor::scalar(DType::Float32, NAN)), (ValueRange{0, 1}));
    }

    void theTallestBarShowsAmongManyToAPixel() {
        const QImage image =
            renderPicture(tensorOf({1, 30000}, [](const Ints& at) { return at[1] == 15010; }));
        QVERIFY(qAlpha(image.pixel(image.width() / 2, 0)) > 0);
        QCOMPARE(qAlpha(image.pixel(image.width() / 4, 0)), 0);
    }

    void aThumbnailPassesOverDeadChannels() {
        const Tensor tensor =
            tensorOf({1, 20, 40, 8}, [](const Ints& at) { return at[3] == 2 ? at[2] : 0; });
        const QImage image = thumbnail(tensor, 64);
        QCOMPARE(image.size(), QSize(64, 32));
        QCOMPARE(image.pixel(63, 5), colourTable(ColourMap::Lagoon).back());
    }

    void everyDtypeAndShapeHasAPicture() {
        const std::vector<Shape> shapes{
            {}, {0}, {1}, {5}, {2, 0, 3}, {900, 2}, {3, 3, 4, 6}, {1, 4, 4, 3}, {2, 2, 2, 2, 2, 2}};
        for (int dtype = 0; dtype <= static_cast<int>(DType::String); ++dtype) {
            for (const Shape& shape : shapes) {
                const Tensor tensor = Tensor::zeros({static_cast<DType>(dtype), shape});
                for (const ViewHint hint : {ViewHint::None, ViewHint::Weights}) {
                    QVERIFY(!renderPicture(tensor, hint).isNull());
                    QCOMPARE(thumbnail(tensor, 16, hint).isNull(),
                             shape.count() <= 1 || tensor.dtype() == DType::String);
                }
            }
        }
    }

    void csvHasARowForEachLeadingPosition() {
        QCOMPARE(csvOf(Tensor::fromDoubles({DType::Float32, {1, 2, 2}}, {0.1, -2, 1e-9, NAN})),
                 "0.1,-2\n1e-09,nan\n");
        QCOMPARE(csvOf(Tensor::fromInts({DType::Int64, {2}}, {9007199254740993, -1})),
                 "9007199254740993\n-1\n");
    }

    void csvKeepsTextAsText() {
        QCOMPARE(csvOf(Tensor::fromStrings({4}, {"a,\"b\"", "=1+1", " @x", ""})),
                 "\"a,\"\"b\"\"\"\n\"'=1+1\"\n\"' @x\"\n\"\"\n");
    }
};

KERNELSCOPE_TEST(PictureTest)

} // namespace kernelscope

#include "picture_test.moc"
