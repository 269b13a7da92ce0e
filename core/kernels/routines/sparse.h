#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

/// (coordinates [n, rank]) → nothing. Refuses them unless each comes after the one before.
Routine checkOrder();

/// (coordinates [n, rank]) → the same elements' coordinates in another shape of as many.
Routine reshapeCoordinates(Shape from, Shape to);

/// (coordinates [n, rank]) → the coordinates in row order with one more in each empty row, the
/// position that each had (n for a new one), whether each row was empty, and where each went.
Routine fillEmptyRows(int64_t rows);

} // namespace kernelscope::routines
