#include "core/input/image_tensor.h"

#include <QImage>
#include <fmt/format.h>

#include <array>
#include <cmath>

namespace kernelscope {
namespace {

using Channels = ImageLayout::Channels;
/// Red, green and blue, from 0 to 65535.
using Pixel = std::array<int, 3>;
constexpr double white = 65535;

bool isChannelCount(int64_t size) {
    return size == 1 || size == 3 || size == 4;
}

/// For the three axes of one image.
std::optional<ImageLayout> layoutWithChannels(const Shape& shape) {
    if (isChannelCount(shape[2])) {
        return ImageLayout{{}, shape[0], shape[1], shape[2], Channels::Last};
    }
    if (isChannelCount(shape[0])) {
        return ImageLayout{{}, shape[1], shape[2], shape[0], Channels::First};
    }
    if (shape[2] == Shape::anySize) {
        return ImageLayout{{}, shape[0], shape[1], 3, Channels::Last};
    }
    return std::nullopt;
}

Preprocessing::Range rangeOf(const Preprocessing& preprocessing, DType dtype) {
    using Range = Preprocessing::Range;
    const Range ofIntegers = dtype == DType::Int8 ? Range{-128, 127} : Range{0, 255};
    return preprocessing.range.value_or(isInteger(dtype) ? ofIntegers : Range{0, 1});
}

/// value = pixel * scale + offset.
struct Mapping {
    double scale;
    double offset;
};

std::vector<Mapping> mappingsOf(const Preprocessing& preprocessing, int64_t channels, DType dtype) {
    const auto pick = [&](const std::vector<double>& values, const char* name, int64_t channel,
                          double fallback) {
        require(values.size() <= 1 || std::ssize(values) == channels,
                "{} has {} values, but the input has {} channels", name, values.size(), channels);
        return values.empty() ? fallback : values[values.size() == 1 ? 0 : channel];
    };
    const auto [low, high] = rangeOf(preprocessing, dtype);
    std::vector<Mapping> mappings;
    for (int64_t channel = 0; channel < channels; ++channel) {
        const double mean = pick(preprocessing.mean, "the mean", channel, 0);
        const double deviation = pick(preprocessing.std, "std", channel, 1);
        require(deviation != 0, "std must not be zero");
        for (const double end : {(low - mean) / deviation, (high - mean) / deviation}) {
            const double held = Tensor::scalar(dtype, std::round(end)).number(0);
            require(isInteger(dtype) ? held == std::round(end) : std::isfinite(held),
                    "the image's values would reach {}, which {} cannot hold; change the range",
                    end, dtype);
        }
        mappings.push_back({(high - low) / white / deviation, (low - mean) / deviation});
    }
    return mappings;
}

/// A free size keeps the image's own, or its proportions if the other is fixed.
void fixSizes(ImageLayout& layout, QSize image) {
    const auto scaled = [](int64_t size, double ratio) {
        return std::max<int64_t>(1, std::llround(std::min(size * ratio, 0x1p62)));
    };
    const double aspect = static_cast<double>(image.width()) / image.height();
    if (layout.height == Shape::anySize) {
        layout.height =
            layout.width == Shape::anySize ? image.height() : scaled(layout.width, 1 / aspect);
    }
    if (layout.width == Shape::anySize) {
        layout.width = scaled(layout.height, aspect);
    }
    if (layout.batch == Shape::anySize) {
        layout.batch = 1;
    }
}

QImage resized(const QImage& image, QSize size, Fit fit) {
    if (image.size() == size) {
        return image;
    }
    const auto scaled = [](const QImage& source, QSize target) {
        return source.scaled(target, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    };
    const auto centred = [](QSize inner, QSize outer) {
        return QPoint((outer.width() - inner.width()) / 2, (outer.height() - inner.height()) / 2);
    };
    const auto within = [](QSize shape, QSize bounds) {
        return shape.scaled(bounds, Qt::KeepAspectRatio).expandedTo({1, 1});
    };
    if (fit == Fit::Crop) {
        const QSize middle = within(size, image.size());
        return scaled(image.copy({centred(middle, image.size()), middle}), size);
    }
    if (fit == Fit::Pad) {
        // Pixels copied from outside an image are zero.
        const QSize whole = within(image.size(), size);
        return scaled(image, whole).copy({-centred(whole, size), size});
    }
    return scaled(image, size);
}

void readRow(const QImage& image, int y, std::vector<Pixel>& row) {
    if (image.depth() == 64) {
        const auto* pixels = reinterpret_cast<const QRgba64*>(image.constScanLine(y));
        std::transform(pixels, pixels + row.size(), row.begin(), [](QRgba64 pixel) {
            return Pixel{pixel.red(), pixel.green(), pixel.blue()};
        });
    } else {
        const auto* pixels = reinterpret_cast<const QRgb*>(image.constScanLine(y));
        std::transform(pixels, pixels + row.size(), row.begin(), [](QRgb pixel) {
            return Pixel{qRed(pixel) * 257, qGreen(pixel) * 257, qBlue(pixel) * 257};
        });
    }
}

/// How much of red, green, blue and white a channel of the input takes.
std::array<double, 4> mixOf(int64_t channel, int64_t channels, bool bgr) {
    if (channels == 1) {
        return {0.299, 0.587, 0.114, 0};
    }
    std::array<double, 4> mix{};
    mix[bgr && channel < 3 ? 2 - channel : channel] = 1;
    return mix;
}

template <typename T>
void fill(std::span<T> values, const QImage& image, const ImageLayout& layout,
          const std::vector<Mapping>& mappings, bool bgr) {
    const bool isPlanar = layout.channelAxis == Channels::First;
    const int64_t step = isPlanar ? 1 : layout.channels;
    std::vector<Pixel> row(layout.width);
    for (int y = 0; y < layout.height; ++y) {
        readRow(image, y, row);
        for (int64_t channel = 0; channel < layout.channels; ++channel) {
            const auto mix = mixOf(channel, layout.channels, bgr);
            const auto [scale, offset] = mappings[channel];
            int64_t index = isPlanar ? (channel * layout.height + y) * layout.width
                                     : y * layout.width * layout.channels + channel;
            for (const auto& [red, green, blue] : row) {
                const double level = red * mix[0] + green * mix[1] + blue * mix[2] + white * mix[3];
                const double value = level * scale + offset;
                values[index] = static_cast<T>(std::is_integral_v<T> ? std::round(value) : value);
                index += step;
            }
        }
    }
    const int64_t count = layout.height * layout.width * layout.channels;
    for (int64_t item = 1; item < layout.batch.value_or(1); ++item) {
        std::copy_n(values.begin(), count, values.begin() + item * count);
    }
}

std::string signedNumber(double value) {
    return fmt::format("{}{:g}", value < 0 ? "−" : "", std::abs(value));
}

} // namespace

Shape ImageLayout::shape() const {
    Shape shape{height, width};
    if (channelAxis != Channels::None) {
        shape = shape.inserting(channelAxis == Channels::First ? 0 : -1, channels);
    }
    return batch ? shape.inserting(0, *batch) : shape;
}

std::optional<ImageLayout> imageLayoutOf(const DeclaredShape& shape) {
    if (!shape) {
        return ImageLayout{.batch = 1};
    }
    std::optional<ImageLayout> layout;
    if (shape->rank() == 4) {
        layout = layoutWithChannels(shape->slice(1, 4));
        if (layout) {
            layout->batch = (*shape)[0];
        }
    } else if (shape->rank() == 3) {
        layout = layoutWithChannels(*shape);
        if (!layout && (*shape)[0] == Shape::anySize) {
            layout = {(*shape)[0], (*shape)[1], (*shape)[2], 1, Channels::None};
        }
    } else if (shape->rank() == 2 && (*shape)[0] > 1) {
        layout = {{}, (*shape)[0], (*shape)[1], 1, Channels::None};
    }
    return layout;
}

Tensor imageToTensor(const QImage& image, ImageLayout layout, DType dtype,
                     const Preprocessing& preprocessing) {
    require(isFloat(dtype) || isInteger(dtype), "an image cannot become {} values", dtype);
    const std::vector<Mapping> mappings = mappingsOf(preprocessing, layout.channels, dtype);
    fixSizes(layout, image.size());
    Tensor tensor = Tensor::uninitialized({dtype, layout.shape()});
    if (tensor.count() == 0) {
        return tensor;
    }
    const QImage fitted = resized(image, QSize(layout.width, layout.height), preprocessing.fit);
    if (fitted.isNull()) {
        throw std::bad_alloc();
    }
    visitReal(dtype, [&]<typename T>() {
        fill(tensor.writable<T>(), fitted, layout, mappings, preprocessing.bgr);
    });
    tensor.narrow();
    return tensor;
}

std::string describe(const Preprocessing& preprocessing, DType dtype) {
    const auto [low, high] = rangeOf(preprocessing, dtype);
    std::string text = signedNumber(low) + "…" + signedNumber(high);
    if (!preprocessing.mean.empty()) {
        text += fmt::format(" · mean {:g}", fmt::join(preprocessing.mean, ", "));
    }
    if (!preprocessing.std.empty()) {
        text += fmt::format(" · std {:g}", fmt::join(preprocessing.std, ", "));
    }
    return preprocessing.bgr ? text + " · BGR" : text;
}

} // namespace kernelscope
