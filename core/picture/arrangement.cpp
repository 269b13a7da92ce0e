#include "core/picture/arrangement.h"

#include <algorithm>
#include <cmath>

namespace kernelscope {
namespace {

int64_t ceilDivide(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

/// The number of columns that shows the tiles largest, with a liking for a full last row.
int64_t bestColumns(int64_t tiles, double tileAspect, double frameAspect) {
    const double ideal = std::sqrt(static_cast<double>(tiles) * frameAspect / tileAspect);
    const auto near = static_cast<int64_t>(std::clamp(ideal, 1.0, static_cast<double>(tiles)));
    int64_t best = 1;
    double bestScore = 0;
    for (int64_t columns = std::max<int64_t>(1, near - 8); columns <= std::min(tiles, near + 8);
         ++columns) {
        const auto rows = static_cast<double>(ceilDivide(tiles, columns));
        const double tileHeight =
            std::min(frameAspect / (tileAspect * static_cast<double>(columns)), 1 / rows);
        const double score = tileHeight * (tiles % columns == 0 ? 1.12 : 1);
        if (score > bestScore) {
            best = columns;
            bestScore = score;
        }
    }
    return best;
}

} // namespace

std::optional<Arrangement::Direction::Place>
Arrangement::Direction::placeAt(double coordinate) const {
    if (std::isnan(coordinate) || coordinate < 0 || coordinate >= length()) {
        return std::nullopt;
    }
    const auto tile = static_cast<int64_t>(coordinate / pitch());
    const auto cell = static_cast<int64_t>(coordinate - static_cast<double>(tile) * pitch());
    return tile < tiles && cell < cells ? std::optional(Place{tile, cell}) : std::nullopt;
}

Arrangement::Arrangement(const Shape& shape, const View& view, double aspect)
    : shape_(shape), view_(view) {
    if (shape.count() == 0) {
        tileCount_ = 0;
        return;
    }
    strides_ = shape.strides();
    for (int axis = 0; axis < shape.rank(); ++axis) {
        firstIndex_ += view.spans(axis) ? 0 : view.position[axis] * strides_[axis];
    }
    across_.cells = sizeOf(view.columns);
    across_.cellStride = strideOf(view.columns);
    if (view.mode != View::Mode::Bars) {
        down_.cells = sizeOf(view.rows);
        down_.cellStride = strideOf(view.rows);
    }

    if (view.mode == View::Mode::Rgb) {
        colourStride_ = strideOf(view.channels);
    } else if (view.mode == View::Mode::Grid) {
        wrapTiles(view.channels, aspect);
    } else if (view.mode == View::Mode::Filters) {
        arrangeFilters(aspect);
    }
    // About the same on the screen, however many tiles there are.
    const auto side = static_cast<double>(std::min(across_.cells, down_.cells));
    const double share = view.mode == View::Mode::Filters ? 0.02 : 0.007;
    const double wanted = share * std::max(across_.length(), down_.length());
    across_.gap = down_.gap = std::min(wanted, side / 4);
}

void Arrangement::wrapTiles(int axis, double aspect) {
    tileAxis_ = axis;
    tileCount_ = sizeOf(axis);
    const double tileAspect = static_cast<double>(across_.cells) / static_cast<double>(down_.cells);
    across_.tiles = bestColumns(tileCount_, tileAspect, aspect);
    across_.tileStride = strideOf(axis);
    down_.tiles = ceilDivide(tileCount_, across_.tiles);
    down_.tileStride = across_.tiles * across_.tileStride;
}

void Arrangement::arrangeFilters(double aspect) {
    const int64_t channels = sizeOf(view_.channels);
    const int64_t filters = sizeOf(view_.filters);
    if (filters == 1) {
        wrapTiles(view_.channels, aspect);
    } else if (channels == 1 || channels == 3) {
        colourStride_ = channels == 3 ? strideOf(view_.channels) : 0;
        wrapTiles(view_.filters, aspect);
    } else {
        tileAxis_ = view_.filters;
        tileRowAxis_ = view_.channels;
        tileCount_ = filters * channels;
        across_.tiles = filters;
        across_.tileStride = strideOf(tileAxis_);
        down_.tiles = channels;
        down_.tileStride = strideOf(tileRowAxis_);
    }
}

Arrangement Arrangement::withWholeGaps() const {
    Arrangement result = *this;
    result.across_.gap = result.down_.gap = std::ceil(across_.gap);
    return result;
}

QRectF Arrangement::tileRect(int64_t tile) const {
    const int64_t row = tile / across_.tiles;
    return {static_cast<double>(tile % across_.tiles) * across_.pitch(),
            static_cast<double>(row) * down_.pitch(), static_cast<double>(across_.cells),
            static_cast<double>(down_.cells)};
}

QString Arrangement::tileName(int64_t tile) const {
    return tileRowAxis_ == noAxis
               ? QString::number(tile)
               : QString("%1→%2").arg(tile / across_.tiles).arg(tile % across_.tiles);
}

std::optional<int64_t> Arrangement::indexAt(QPointF point) const {
    const auto column = across_.placeAt(point.x());
    const auto row = down_.placeAt(point.y());
    if (!column || !row || row->tile * across_.tiles + column->tile >= tileCount_) {
        return std::nullopt;
    }
    return firstIndex_ + across_.offsetOf(*column) + down_.offsetOf(*row);
}

int64_t Arrangement::coordinateOf(int64_t index, int axis) const {
    return axis == noAxis ? 0 : index / strides_[axis] % shape_.sizes()[axis];
}

std::optional<Arrangement::Cell> Arrangement::cellOf(int64_t index) const {
    if (index < 0 || index >= shape_.count()) {
        return std::nullopt;
    }
    for (int axis = 0; axis < shape_.rank(); ++axis) {
        if (shape_.sizes()[axis] > 1 && !view_.spans(axis) &&
            coordinateOf(index, axis) != view_.position[axis]) {
            return std::nullopt;
        }
    }
    if (isColoured() && coordinateOf(index, view_.channels) >= 3) {
        return std::nullopt;
    }
    const int64_t tile =
        coordinateOf(index, tileRowAxis_) * across_.tiles + coordinateOf(index, tileAxis_);
    const int64_t row = view_.mode == View::Mode::Bars ? 0 : coordinateOf(index, view_.rows);
    return Cell{tile, row, coordinateOf(index, view_.columns)};
}

std::optional<QRectF> Arrangement::rectOf(int64_t index) const {
    const std::optional<Cell> cell = cellOf(index);
    if (!cell) {
        return std::nullopt;
    }
    const QPointF inTile(static_cast<double>(cell->column), static_cast<double>(cell->row));
    return QRectF(tileRect(cell->tile).topLeft() + inTile, QSizeF(1, 1));
}

int64_t Arrangement::indexOf(Cell cell) const {
    return firstIndex_ + across_.offsetOf({cell.tile % across_.tiles, cell.column}) +
           down_.offsetOf({cell.tile / across_.tiles, cell.row});
}

int64_t Arrangement::neighbourOf(int64_t index, int64_t right, int64_t below) const {
    const std::optional<Cell> from = cellOf(index);
    if (!from) {
        return firstIndex_;
    }
    const auto moved = [](const Direction& direction, int64_t tile, int64_t cell) {
        const int64_t place = std::clamp<int64_t>(tile * direction.cells + cell, 0,
                                                  direction.tiles * direction.cells - 1);
        return Direction::Place{place / direction.cells, place % direction.cells};
    };
    const auto column = moved(across_, from->tile % across_.tiles, from->column + right);
    const auto row = moved(down_, from->tile / across_.tiles, from->row + below);
    const Cell to{row.tile * across_.tiles + column.tile, row.cell, column.cell};
    // The difference keeps an element's colour.
    return to.tile < tileCount_ ? index + indexOf(to) - indexOf(*from) : index;
}

} // namespace kernelscope
