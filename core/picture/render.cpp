#include "core/picture/render.h"

#include "core/tensor/statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace kernelscope {
namespace {

using Direction = Arrangement::Direction;

/// Adjacent pixels, along one direction, that show one cell.
struct Span {
    int begin;
    int end;
    Direction::Place place;
    int64_t offset;
};

std::vector<Span> spansAlong(const Direction& direction, double start, double length, int pixels) {
    std::vector<Span> spans;
    spans.reserve(pixels);
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const auto place = direction.placeAt(start + (pixel + 0.5) * length / pixels);
        if (!place) {
            continue;
        }
        if (!spans.empty() && spans.back().place == *place) {
            spans.back().end = pixel + 1;
        } else {
            spans.push_back({pixel, pixel + 1, *place, direction.offsetOf(*place)});
        }
    }
    return spans;
}

/// ValueRange::fractionOf in 256 levels, without its division.
class Levels {
public:
    explicit Levels(ValueRange range)
        : halfLow_(range.low / 2), scale_(256 / (range.high / 2 - range.low / 2)) {}

    int operator()(double value) const {
        const double level = (value / 2 - halfLow_) * scale_;
        return static_cast<int>(std::min(255.0, std::max(0.0, level)));
    }

private:
    double halfLow_;
    double scale_;
};

QRgb markOf(double nonFinite) {
    return std::isnan(nonFinite) ? nanColour : infinityColour;
}

template <typename Read>
QRgb colourAt(const Read& read, int64_t index, int64_t colourStride, const Levels& levels,
              const ColourTable& table) {
    const double first = read(index);
    if (colourStride == 0) {
        return std::isfinite(first) ? table[levels(first)] : markOf(first);
    }
    const double green = read(index + colourStride);
    const double blue = read(index + 2 * colourStride);
    const double probe = std::abs(first) / 4 + std::abs(green) / 4 + std::abs(blue) / 4;
    return std::isfinite(probe) ? qRgb(levels(first), levels(green), levels(blue)) : markOf(probe);
}

QImage transparentImage(QSize size) {
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    if (image.isNull() && !size.isEmpty()) {
        throw Error("there is not enough memory for the picture", Error::Kind::Machine);
    }
    image.fill(0);
    return image;
}

QRgb* lineOf(QImage& image, int y) {
    return reinterpret_cast<QRgb*>(image.scanLine(y));
}

/// The backdrop's pixel, along one direction, under each pixel of the picture.
std::vector<int> backdropPixels(const Direction& direction, double start, double length, int pixels,
                                int backdropSize) {
    std::vector<int> result(pixels);
    for (int pixel = 0; pixel < pixels; ++pixel) {
        const double inTile = std::fmod(start + (pixel + 0.5) * length / pixels, direction.pitch());
        const double scaled = inTile / static_cast<double>(direction.cells) * backdropSize;
        result[pixel] = static_cast<int>(std::clamp(scaled, 0.0, backdropSize - 1.0));
    }
    return result;
}

/// Colours cover the backdrop more, the further they are from that of nothing.
void blendBackdrop(QImage& image, const Arrangement& arrangement, const Colouring& colouring,
                   const QRectF& area) {
    const QImage photo = colouring.backdrop.convertToFormat(QImage::Format_RGB32);
    const auto columns = backdropPixels(arrangement.across(), area.left(), area.width(),
                                        image.width(), photo.width());
    const auto rows = backdropPixels(arrangement.down(), area.top(), area.height(), image.height(),
                                     photo.height());
    const int nothing =
        qGray(colourTable(colouring.map)[colouring.map == ColourMap::Diverging ? 128 : 0]);
    for (int y = 0; y < image.height(); ++y) {
        QRgb* line = lineOf(image, y);
        const auto* under = reinterpret_cast<const QRgb*>(photo.constScanLine(rows[y]));
        for (int x = 0; x < image.width(); ++x) {
            const QRgb over = line[x];
            if (over == 0 || over == nanColour || over == infinityColour) {
                continue;
            }
            const int cover = std::min(210, 70 + std::abs(qGray(over) - nothing));
            const auto mix = [&](int (*part)(QRgb)) {
                return (part(over) * cover + part(under[columns[x]]) * (255 - cover)) / 255;
            };
            line[x] = qRgb(mix(qRed), mix(qGreen), mix(qBlue));
        }
    }
}

/// The extent of some bars drawn over each other, and their mark if one is not finite.
struct Bar {
    double low = 0;
    double high = 0;
    QRgb mark = 0;
};

Bar barOver(const Tensor& tensor, const Arrangement& arrangement, int64_t first, int64_t last,
            int64_t limit) {
    Bar bar;
    visitNumbers(tensor, [&](const auto& read) {
        for (int64_t cell = first; cell <= last; cell += (last - first) / limit + 1) {
            const double value =
                read(arrangement.firstIndex() + cell * arrangement.across().cellStride);
            if (!std::isfinite(value) && bar.mark != nanColour) {
                bar.mark = markOf(value);
            }
            bar.low = std::min(bar.low, value);
            bar.high = std::max(bar.high, value);
        }
    });
    return bar;
}

} // namespace

QImage renderCells(const Tensor& tensor, const Arrangement& arrangement, const Colouring& colouring,
                   const QRectF& area, QSize size) {
    QImage image = transparentImage(size);
    const auto columns = spansAlong(arrangement.across(), area.left(), area.width(), size.width());
    const auto rows = spansAlong(arrangement.down(), area.top(), area.height(), size.height());
    const ColourTable& table = colourTable(colouring.map);
    const int64_t colourStride = arrangement.colourStride();

    // Each column's levels, for the row of tiles in hand; columns past the last tile have none.
    std::vector<Levels> levels;
    const auto startTileRow = [&](int64_t tileRow) {
        levels.clear();
        for (size_t i = 0; i < columns.size(); ++i) {
            const int64_t tile = tileRow * arrangement.across().tiles + columns[i].place.tile;
            if (tile >= arrangement.tileCount()) {
                break;
            }
            if (i > 0 && columns[i].place.tile == columns[i - 1].place.tile) {
                levels.push_back(levels.back());
            } else if (colouring.eachTile) {
                levels.emplace_back(automaticRangeOfTile(tensor, arrangement, colouring.map, tile));
            } else {
                levels.emplace_back(colouring.range);
            }
        }
    };
    visitNumbers(tensor, [&](const auto& read) {
        int64_t tileRow = -1;
        for (const Span& row : rows) {
            if (std::exchange(tileRow, row.place.tile) != row.place.tile) {
                startTileRow(tileRow);
            }
            QRgb* line = lineOf(image, row.begin);
            const int64_t rowIndex = arrangement.firstIndex() + row.offset;
            for (size_t i = 0; i < levels.size(); ++i) {
                const Span& column = columns[i];
                std::fill(line + column.begin, line + column.end,
                          colourAt(read, rowIndex + column.offset, colourStride, levels[i], table));
            }
            for (int y = row.begin + 1; y < row.end; ++y) {
                std::copy_n(line, size.width(), lineOf(image, y));
            }
        }
    });
    if (!colouring.backdrop.isNull()) {
        blendBackdrop(image, arrangement, colouring, area);
    }
    return image;
}

QImage renderBars(const Tensor& tensor, const Arrangement& arrangement, const Colouring& colouring,
                  const QRectF& area, QSize size, int64_t barsPerPixel) {
    QImage image = transparentImage(size);
    if (arrangement.tileCount() == 0 || image.isNull()) {
        return image;
    }
    const ValueRange& range = colouring.range;
    const auto yOf = [&](double value) {
        return static_cast<int>(std::lround((1 - range.fractionOf(value)) * (size.height() - 1)));
    };
    // The ends of a sequential map, and the middle of a diverging one, match some backgrounds.
    const ColourTable& table = colourTable(colouring.map);
    const auto colourOf = [&](double value) {
        if (colouring.map == ColourMap::Diverging) {
            return table[value < 0 ? 48 : 208];
        }
        return table[88 + static_cast<int>(range.fractionOf(value) * 128)];
    };

    const double cellsPerPixel = area.width() / size.width();
    const double barWidth = cellsPerPixel < 0.25 ? std::min(0.88, 1 - cellsPerPixel) : 1;
    QRgb* pixels = lineOf(image, 0);
    for (int x = 0; x < size.width(); ++x) {
        const double left = area.left() + x * cellsPerPixel;
        const double middle = left + cellsPerPixel / 2;
        if (!arrangement.across().placeAt(middle) ||
            std::abs(middle - std::floor(middle) - 0.5) > barWidth / 2) {
            continue;
        }
        const bool shared = cellsPerPixel > 1;
        const auto first = static_cast<int64_t>(shared ? std::max(left, 0.0) : middle);
        const auto last = std::min(static_cast<int64_t>(shared ? left + cellsPerPixel : middle),
                                   arrangement.across().cells - 1);
        const Bar bar = barOver(tensor, arrangement, first, last, barsPerPixel);
        const bool marked = bar.mark != 0;
        const QRgb colour = marked ? bar.mark : colourOf(bar.high >= -bar.low ? bar.high : bar.low);
        const int bottom = marked ? size.height() - 1 : yOf(bar.low);
        for (int y = marked ? 0 : yOf(bar.high); y <= bottom; ++y) {
            pixels[static_cast<ptrdiff_t>(y) * size.width() + x] = colour;
        }
    }
    return image;
}

} // namespace kernelscope
