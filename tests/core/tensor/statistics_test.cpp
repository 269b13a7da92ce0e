#include "core/tensor/statistics.h"

#include "tests/support/registry.h"

#include <QTest>

#include <cmath>
#include <limits>
#include <random>

namespace kernelscope {
namespace {

constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

Tensor vectorOf(const std::vector<double>& values, DType dtype = DType::Float32) {
    return Tensor::fromDoubles({dtype, {std::ssize(values)}}, values);
}

} // namespace

class StatisticsTest : public QObject {
    Q_OBJECT

private slots:
    void summarisesOnlyFiniteElements() {
        const Statistics found =
            statisticsOf(vectorOf({0, -2, notANumber, 8, infinity, -infinity, -0.0}));
        QCOMPARE(found.count, 7);
        QCOMPARE(found.zeros, 2);
        QCOMPARE(found.nans, 1);
        QCOMPARE(found.infinities, 2);
        QCOMPARE(found.min, -2.0);
        QCOMPARE(found.max, 8.0);
        QCOMPARE(found.mean, 1.5);
    }

    void hasNoRangeWithoutFiniteElements() {
        for (const Tensor& tensor : {Tensor(), vectorOf({notANumber, infinity})}) {
            const Statistics found = statisticsOf(tensor);
            QVERIFY(std::isnan(found.min) && std::isnan(found.max) && std::isnan(found.mean));
        }
    }

    void theMeanOfHugeValuesIsFinite() {
        QCOMPARE(statisticsOf(vectorOf(std::vector(40, 1.5e308), DType::Float64)).mean, 1.5e308);
        QCOMPARE(statisticsOf(vectorOf(std::vector(40, 0x1p127))).mean, 0x1p127);
    }

    void measuresStringsByLength() {
        const Statistics found = statisticsOf(Tensor::fromStrings({3}, {"", "ab", "abcd"}));
        QCOMPARE(found.zeros, 1);
        QCOMPARE(found.max, 4.0);
    }

    void agreesWithAPlainLoopAtEveryLength() {
        std::mt19937 random(1);
        for (const DType dtype : {DType::Float32, DType::Float64, DType::Int32, DType::Int64}) {
            for (int count = 1; count < 70; ++count) {
                std::vector<double> values(count);
                std::ranges::generate(values,
                                      [&] { return static_cast<double>(random() % 19) - 9; });
                const Statistics found = statisticsOf(vectorOf(values, dtype));
                QCOMPARE(found.min, std::ranges::min(values));
                QCOMPARE(found.max, std::ranges::max(values));
                QCOMPARE(found.zeros, std::ranges::count(values, 0));
                QCOMPARE(found.mean, std::reduce(values.begin(), values.end()) / count);
            }
        }
    }

    void aHistogramIncludesBothEnds() {
        const Tensor tensor = vectorOf({0, 0.9, 1, 3.5, 4, 5, -1, notANumber, infinity});
        QCOMPARE(histogramOf(tensor, 0, 4, 4).counts, (Ints{2, 1, 0, 2}));
        QCOMPARE(histogramOf(tensor, 1, 1, 2).counts, (Ints{1, 0}));
    }

    void aHistogramSpansTheWidestRange() {
        const Tensor tensor = vectorOf({-1.7e308, 1, 1.7e308}, DType::Float64);
        QCOMPARE(histogramOf(tensor, -1.7e308, 1.7e308, 3).counts, (Ints{1, 1, 1}));
    }

    void findsTheLargestElements() {
        const Tensor tensor = vectorOf({notANumber, 3, 9, 3, -1, notANumber, infinity});
        QCOMPARE(largestElements(tensor, 4), (Ints{6, 2, 1, 3}));
        QCOMPARE(largestElements(tensor, 9), (Ints{6, 2, 1, 3, 4}));
        QCOMPARE(largestElements(tensor, 0), Ints{});
    }

    void aLoneNaNIsFoundBesideACrowd() {
        std::vector<double> values(1000, 1);
        std::fill_n(values.begin() + 3, 50, notANumber);
        values[907] = -infinity;
        QCOMPARE(nonFiniteElements(vectorOf(values), 10), (Ints{3, 907}));
        QCOMPARE(std::ssize(nonFiniteElements(vectorOf(values), 51)), 51);
    }
};

KERNELSCOPE_TEST(StatisticsTest)

} // namespace kernelscope

#include "statistics_test.moc"
