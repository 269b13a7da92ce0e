#pragma once

#include "core/picture/view.h"

#include <QRectF>
#include <QString>

namespace kernelscope {

/// Where a view puts each element. The picture is a grid of tiles, in which an element is a cell
/// one unit square.
class Arrangement {
public:
    /// One direction of the picture. An element's index is the sum of what the two contribute.
    struct Direction {
        /// A place along it: which tile, and which cell of that tile.
        struct Place {
            int64_t tile = 0;
            int64_t cell = 0;
            bool operator==(const Place&) const = default;
        };

        int64_t tiles = 1;
        int64_t cells = 1;
        int64_t tileStride = 0;
        int64_t cellStride = 0;
        double gap = 0;

        double pitch() const { return static_cast<double>(cells) + gap; }
        double length() const { return static_cast<double>(tiles) * pitch() - gap; }
        /// Empty in a gap, and outside the picture.
        std::optional<Place> placeAt(double coordinate) const;
        int64_t offsetOf(Place place) const {
            return place.tile * tileStride + place.cell * cellStride;
        }
    };

    struct Cell {
        int64_t tile = 0;
        int64_t row = 0;
        int64_t column = 0;
    };

    /// Of an empty vector.
    Arrangement() : Arrangement({0}, defaultView({0})) {}
    /// A grid wraps so as to fill a frame `aspect` times as wide as it is high.
    Arrangement(const Shape& shape, const View& view, double aspect = 1.5);

    /// With gaps of whole cells, for a picture of one pixel a cell.
    Arrangement withWholeGaps() const;

    const Shape& shape() const { return shape_; }
    const View& view() const { return view_; }
    const Direction& across() const { return across_; }
    const Direction& down() const { return down_; }
    QSizeF size() const { return {across_.length(), down_.length()}; }

    /// Tiles are numbered row by row. An empty tensor has none.
    int64_t tileCount() const { return tileCount_; }
    QRectF tileRect(int64_t tile) const;
    /// Its channel or filter, "7"; or both, "2→7".
    QString tileName(int64_t tile) const;

    /// The index of the element in the top left cell.
    int64_t firstIndex() const { return firstIndex_; }
    int64_t indexOf(Cell cell) const;
    /// A coloured cell holds three elements, this far apart.
    bool isColoured() const { return colourStride_ != 0; }
    int64_t colourStride() const { return colourStride_; }

    /// The element at a point; of a coloured cell, the red one.
    std::optional<int64_t> indexAt(QPointF point) const;
    /// The cell of an element, if the view shows it.
    std::optional<Cell> cellOf(int64_t index) const;
    std::optional<QRectF> rectOf(int64_t index) const;
    /// The element some cells away in the picture, across gaps too; at the edge, the same one.
    int64_t neighbourOf(int64_t index, int64_t right, int64_t below) const;

    bool operator==(const Arrangement& other) const {
        return shape_ == other.shape_ && view_ == other.view_ && size() == other.size();
    }

private:
    void wrapTiles(int axis, double aspect);
    void arrangeFilters(double aspect);
    int64_t sizeOf(int axis) const { return axis == noAxis ? 1 : shape_[axis]; }
    int64_t strideOf(int axis) const { return axis == noAxis ? 0 : strides_[axis]; }
    int64_t coordinateOf(int64_t index, int axis) const;

    Shape shape_;
    Ints strides_;
    View view_;
    Direction across_;
    Direction down_;
    /// Tiles are counted along the first; or if there is a second, that gives their row.
    int tileAxis_ = noAxis;
    int tileRowAxis_ = noAxis;
    int64_t tileCount_ = 1;
    int64_t firstIndex_ = 0;
    int64_t colourStride_ = 0;
};

} // namespace kernelscope
