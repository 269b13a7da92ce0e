#include "core/input/image_file.h"

#include "core/tensor/tensor.h"

#include <QBuffer>
#include <QImageReader>
#include <QtEndian>
#include <turbojpeg.h>

namespace kernelscope {
namespace {

constexpr const char* cutShort = "the image is cut short or damaged; save or download it again";

/// Qt's reader on bytes in memory.
class Reader {
public:
    explicit Reader(std::string_view contents) {
        buffer_.setData(QByteArray::fromRawData(contents.data(), std::ssize(contents)));
        buffer_.open(QIODevice::ReadOnly);
        // Naming the commonest formats spares loading every plugin to ask it.
        if (contents.starts_with("\xFF\xD8\xFF")) {
            reader_.setFormat("jpeg");
        } else if (contents.starts_with("\x89PNG")) {
            reader_.setFormat("png");
        }
        reader_.setDevice(&buffer_);
        reader_.setAutoTransform(true);
    }

    QImageReader* operator->() { return &reader_; }

    /// Qt also draws SVG, which can refer to other files, and guesses at formats with no signature.
    bool isPhotoFormat() const {
        static const QByteArrayList formats = {"jpeg", "png", "bmp", "gif", "webp",
                                               "tiff", "ppm", "pgm", "pbm"};
        return formats.contains(reader_.format());
    }

private:
    QBuffer buffer_;
    QImageReader reader_;
};

/// Qt only logs libjpeg's warnings, so this decodes the smallest version once more to see them.
bool isWholeJpeg(std::string_view contents, QSize size) {
    const std::unique_ptr<void, decltype(&tjDestroy)> decoder(tjInitDecompress(), tjDestroy);
    const auto* data = reinterpret_cast<const unsigned char*>(contents.data());
    int ignored = 0;
    int space = 0;
    tjDecompressHeader3(decoder.get(), data, contents.size(), &ignored, &ignored, &ignored, &space);
    const int format = space == TJCS_CMYK || space == TJCS_YCCK ? TJPF_CMYK : TJPF_GRAY;
    const QSize eighth((size.width() + 7) / 8, (size.height() + 7) / 8);
    std::vector<unsigned char> pixels(size_t{4} * eighth.width() * eighth.height());
    if (tjDecompress2(decoder.get(), data, contents.size(), pixels.data(), eighth.width(), 0,
                      eighth.height(), format, TJFLAG_STOPONWARNING) == 0) {
        return true;
    }
    // Cameras write harmless oddities too. One hides any later warning, so look for the end.
    const QString message = tjGetErrorStr2(decoder.get());
    const bool isHarmless = message.contains("extraneous bytes") ||
                            !(message.contains("Premature end") || message.contains("Corrupt"));
    return isHarmless && contents.find("\xFF\xD9", contents.rfind("\xFF\xDA")) != contents.npos;
}

/// For the formats whose decoders accept half a file.
bool isWhole(std::string_view contents, const QByteArray& format, QSize size) {
    if (format == "jpeg") {
        return isWholeJpeg(contents, size);
    }
    if (format == "bmp") {
        return contents.size() >= 6 && qFromLittleEndian<uint32_t>(&contents[2]) <= contents.size();
    }
    return format != "gif" ||
           contents.substr(0, contents.find_last_not_of('\0') + 1).ends_with(';');
}

/// Converting would blend clear pixels with black, but a model should see their colour.
QImage withoutAlpha(QImage image) {
    if (image.depth() > 32 || image.format() == QImage::Format_Grayscale16) {
        image.convertTo(QImage::Format_RGBA64);
        for (int y = 0; y < image.height(); ++y) {
            for (QRgba64& pixel :
                 std::span(reinterpret_cast<QRgba64*>(image.scanLine(y)), image.width())) {
                pixel.setAlpha(0xFFFF);
            }
        }
        image.reinterpretAsFormat(QImage::Format_RGBX64);
    } else if (image.format() != QImage::Format_RGB32) {
        image.convertTo(QImage::Format_ARGB32);
        image.convertTo(QImage::Format_RGB32);
    }
    return image;
}

} // namespace

bool isImage(std::string_view contents) {
    return Reader(contents).isPhotoFormat();
}

QImage decodeImage(std::string_view contents) {
    // The limit on a tensor takes the place of Qt's own.
    [[maybe_unused]] static const bool unlimited = (QImageReader::setAllocationLimit(0), true);
    Reader reader(contents);
    require(reader.isPhotoFormat(), "this is not an image that can be read; convert it to PNG");
    const QSize size = reader->size();
    require(!size.isEmpty(), "{}", cutShort);
    TensorSpec{DType::Float32, {size.height(), size.width(), 3}}.checkLimits();
    require(isWhole(contents, reader->format(), size), "{}", cutShort);
    QImage image = reader->read();
    require(!image.isNull(), "{}", cutShort);
    image = withoutAlpha(std::move(image));
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    return image;
}

} // namespace kernelscope
