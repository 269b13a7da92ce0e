#include "core/picture/outline.h"

#include <QRect>

#include <algorithm>
#include <map>

namespace kernelscope {
namespace {

using Cell = Arrangement::Cell;

/// Some cells of one tile.
struct Piece {
    int64_t tile;
    QRect cells;
};

/// Adjacent cells of a row, in the order of tiles, rows and columns.
std::vector<Piece> runsOf(const Arrangement& arrangement, const Ints& indices) {
    const int64_t width = arrangement.across().cells;
    const int64_t height = arrangement.down().cells;
    Ints places;
    for (const int64_t index : indices) {
        if (const std::optional<Cell> cell = arrangement.cellOf(index)) {
            const int64_t place = (cell->tile * height + cell->row) * width + cell->column;
            if (places.empty() || places.back() != place) {
                places.push_back(place);
            }
        }
    }
    if (!std::ranges::is_sorted(places)) {
        std::ranges::sort(places);
    }
    std::vector<Piece> runs;
    int64_t previous = -2;
    for (const int64_t place : places) {
        const int64_t step = place - std::exchange(previous, place);
        const auto column = static_cast<int>(place % width);
        if (step == 0 || (step == 1 && column > 0)) {
            runs.back().cells.setRight(column);
        } else {
            const auto row = static_cast<int>(place / width % height);
            runs.push_back({place / width / height, QRect(column, row, 1, 1)});
        }
    }
    return runs;
}

/// Joins each run to one of the same columns just above it.
std::vector<Piece> stacked(const std::vector<Piece>& runs) {
    std::vector<Piece> pieces;
    std::map<std::pair<int, int>, size_t> latest;
    for (const Piece& run : runs) {
        const auto [found, isNew] =
            latest.try_emplace({run.cells.left(), run.cells.right()}, pieces.size());
        Piece* above = isNew ? nullptr : &pieces[found->second];
        if (above != nullptr && above->tile == run.tile &&
            above->cells.bottom() + 1 == run.cells.top()) {
            above->cells.setBottom(run.cells.top());
        } else {
            found->second = pieces.size();
            pieces.push_back(run);
        }
    }
    return pieces;
}

std::vector<Piece> boxesAround(const std::vector<Piece>& pieces) {
    std::vector<Piece> boxes;
    for (const Piece& piece : pieces) {
        if (!boxes.empty() && boxes.back().tile == piece.tile) {
            boxes.back().cells |= piece.cells;
        } else {
            boxes.push_back(piece);
        }
    }
    return boxes;
}

} // namespace

std::vector<QRectF> outlineOf(const Arrangement& arrangement, const Ints& indices, size_t limit) {
    std::vector<Piece> pieces = stacked(runsOf(arrangement, indices));
    if (pieces.size() > limit) {
        pieces = boxesAround(pieces);
    }
    std::vector<QRectF> outline;
    outline.reserve(pieces.size());
    for (const Piece& piece : pieces) {
        outline.push_back(
            QRectF(piece.cells).translated(arrangement.tileRect(piece.tile).topLeft()));
    }
    return outline;
}

} // namespace kernelscope
