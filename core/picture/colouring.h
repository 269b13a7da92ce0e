#pragma once

#include "core/picture/arrangement.h"
#include "core/picture/colour_map.h"
#include "core/tensor/tensor.h"

#include <QImage>

namespace kernelscope {

/// The values at the two ends of a colour map. Those beyond take the end's colour.
struct ValueRange {
    double low = 0;
    double high = 1;

    /// From 0 at `low` to 1 at `high`, and no further.
    double fractionOf(double value) const;

    bool operator==(const ValueRange&) const = default;
};

/// How values become colours.
struct Colouring {
    /// Not for a coloured arrangement, whose three elements are red, green and blue.
    ColourMap map = ColourMap::Lagoon;
    ValueRange range;
    /// Each tile gets its own automatic range instead.
    bool eachTile = false;
    /// If not null, it is stretched under each tile, and shows most where values are low.
    QImage backdrop;
};

/// The range that shows a tensor best, or a single plane of it: for a photo, 0…1, −1…1 or 0…255;
/// for bars, all of their heights; otherwise all but a few outliers, about zero for a diverging
/// map. Except for bars it reads at most `samples` elements.
ValueRange automaticRange(const Tensor& tensor, const Arrangement& arrangement, ColourMap map,
                          int64_t samples = 16384);

/// The same for one tile.
ValueRange automaticRangeOfTile(const Tensor& tensor, const Arrangement& arrangement, ColourMap map,
                                int64_t tile, int64_t samples = 1024);

/// Whether zero belongs in the middle of the range.
bool isCentred(const View& view, ColourMap map);

/// The smallest range that holds this one and has zero in its middle.
ValueRange aboutZero(ValueRange range);

} // namespace kernelscope
