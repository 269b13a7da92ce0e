#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

struct Suppression {
    int64_t maxCount = 0;
    /// A box goes if its intersection over union with a chosen one is greater.
    float overlapLimit = 0.5F;
    /// Only greater scores are chosen.
    float scoreLimit = -std::numeric_limits<float>::infinity();
    /// Soft-NMS's sigma. If positive, an overlap lowers a box's score instead.
    float softness = 0;
    /// Zeros fill the results up to `maxCount`.
    bool padded = false;
};

/// (boxes [n, 4] as two opposite corners, scores [n]) → the int32 positions of the chosen boxes,
/// best first, their scores, and their number.
Routine nonMaxSuppression(const Suppression& settings);

} // namespace kernelscope::routines
