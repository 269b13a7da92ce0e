#include "core/input/inputs.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/scratch_folder.h"

#include <QBuffer>
#include <QImage>

namespace kernelscope::testing {
namespace {

constexpr int64_t any = Shape::anySize;

QImage row(const std::vector<QRgb>& pixels) {
    QImage image(static_cast<int>(pixels.size()), 1, QImage::Format_ARGB32);
    std::ranges::copy(pixels, reinterpret_cast<QRgb*>(image.bits()));
    return image;
}

std::string encoded(const QImage& image, const char* format = "png") {
    QBuffer buffer;
    image.save(&buffer, format, 100);
    return buffer.data().toStdString();
}

Tensor feed(const std::string& file, const Shape& shape, DType dtype = DType::Int32,
            const Preprocessing& preprocessing = {}) {
    const ScratchFolder folder;
    return prepareInput({"x", {0}, dtype, shape},
                        {.path = folder.write("picture", file), .preprocessing = preprocessing})
        .value;
}

} // namespace

class ImageInputTest : public QObject {
    Q_OBJECT

private slots:
    void followsTheInputsLayout() {
        const std::string file = encoded(row({qRgb(1, 2, 3), qRgb(4, 5, 6)}));
        QCOMPARE(feed(file, {any, any, any, 3}).shape().sizes(), (Ints{1, 1, 2, 3}));
        QCOMPARE(feed(file, {1, 1, 2, 3}).toInts(), (Ints{1, 2, 3, 4, 5, 6}));
        QCOMPARE(feed(file, {1, 3, any, any}).toInts(), (Ints{1, 4, 2, 5, 3, 6}));
        QCOMPARE(feed(file, {2, 1, 2, 1}).toInts(), (Ints{2, 5, 2, 5}));
        QCOMPARE(feed(file, {1, 1, 2, 3}, DType::UInt8, {.bgr = true}).toInts(),
                 (Ints{3, 2, 1, 6, 5, 4}));
        QCOMPARE(feed(file, {1, 8, any, 3}).shape().sizes(), (Ints{1, 8, 16, 3}));
        VERIFY_ERROR(feed(file, {1, 784}), "picture: input 'x' has shape .*no image fits");
    }

    void appliesRangeMeanAndDeviation() {
        const std::string file = encoded(row({qRgb(0, 255, 255)}));
        const auto values = [&](const Preprocessing& preprocessing) {
            return feed(file, {1, 1, 1, 3}, DType::Float32, preprocessing).toDoubles();
        };
        QCOMPARE(values({}), (std::vector{0.0, 1.0, 1.0}));
        QCOMPARE(values({.range = {{-1, 1}}}), (std::vector{-1.0, 1.0, 1.0}));
        QCOMPARE(values({.mean = {0.5}, .std = {1, 2, 0.25}}), (std::vector{-0.5, 0.25, 2.0}));
        VERIFY_ERROR(values({.mean = {1, 2}}), "2 values, but the input has 3 channels");
        VERIFY_ERROR(values({.std = {0}}), "zero");
        VERIFY_ERROR(feed(file, {1, 1, 1, 3}, DType::UInt8, {.range = {{-1, 1}}}), "uint8 cannot");
    }

    void cropsAndPads() {
        QImage wide(6, 2, QImage::Format_RGB32);
        wide.fill(qRgb(9, 9, 9));
        wide.setPixel(2, 0, qRgb(7, 7, 7));
        QCOMPARE(feed(encoded(wide), {2, 2, 1}, DType::Int32, {.fit = Fit::Crop}).toInts(),
                 (Ints{7, 9, 9, 9}));
        const std::string line = encoded(row({qRgb(7, 7, 7), qRgb(9, 9, 9)}));
        QCOMPARE(feed(line, {3, 2, 1}, DType::Int32, {.fit = Fit::Pad}).toInts(),
                 (Ints{0, 0, 7, 9, 0, 0}));
    }

    void clearPixelsKeepTheirColour() {
        const std::string file = encoded(row({qRgba(10, 20, 30, 0)}));
        QCOMPARE(feed(file, {1, 1, 1, 3}).toInts(), (Ints{10, 20, 30}));
        QCOMPARE(feed(file, {1, 1, 2, 3}).toInts(), (Ints{10, 20, 30, 10, 20, 30}));
    }

    void keepsSixteenBits() {
        const Preprocessing whole{.range = {{0, 65535}}};
        QImage colour(1, 1, QImage::Format_RGBA64);
        *reinterpret_cast<QRgba64*>(colour.bits()) = QRgba64::fromRgba64(1, 1000, 65534, 0);
        QCOMPARE(feed(encoded(colour), {1, 1, 1, 3}, DType::Int32, whole).toInts(),
                 (Ints{1, 1000, 65534}));
        QImage grey(1, 1, QImage::Format_Grayscale16);
        *reinterpret_cast<uint16_t*>(grey.bits()) = 1001;
        QCOMPARE(feed(encoded(grey), {1, 1, 1, 3}, DType::Int32, whole).toInts(), Ints(3, 1001));
    }

    void turnsAPhotoUpright() {
        const std::string exif("\xFF\xE1\0\x22"
                               "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0\6\0\0\0\0\0\0\0",
                               36);
        const std::string file = encoded(row({qRgb(0, 0, 0), qRgb(255, 255, 255)}), "jpeg");
        const Tensor upright = feed(file.substr(0, 2) + exif + file.substr(2), {any, any, 1});
        QCOMPARE(upright.shape().sizes(), (Ints{2, 1, 1}));
        QVERIFY(upright.number(0) < 10 && upright.number(1) > 245);
    }

    void refusesHalfAFile() {
        const QImage photo = QImage(":/samples/coffee.jpg").scaled(64, 64);
        for (const char* format : {"jpeg", "png", "bmp", "ppm"}) {
            const std::string file = encoded(photo, format);
            QCOMPARE(feed(file, {any, any, 3}).shape().sizes(), (Ints{64, 64, 3}));
            VERIFY_ERROR(feed(file.substr(0, file.size() / 2), {any, any, 3}), "picture: .*short");
        }
        VERIFY_ERROR(feed("<svg xmlns='http://www.w3.org/2000/svg'/>", {any, any, 3}), "not a");
    }

    void acceptsHarmlessOdditiesInAJpeg() {
        std::string file = encoded(QImage(":/samples/coffee.jpg").scaled(64, 64), "jpeg");
        const Ints clean = feed(file, {any, any, 3}).toInts();
        file.insert(file.find("\xFF\xDA"), "junk");
        QCOMPARE(feed(file + "trailer", {any, any, 3}).toInts(), clean);
        VERIFY_ERROR(feed(file.substr(0, file.size() / 2), {any, any, 3}), "cut short");
    }
};

KERNELSCOPE_TEST(ImageInputTest)

} // namespace kernelscope::testing

#include "image_test.moc"
