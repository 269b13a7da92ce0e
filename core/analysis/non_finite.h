#pragma once

#include "core/analysis/explain.h"

namespace kernelscope {

/// Where a run's first NaN or infinity came from.
struct NonFinite {
    /// The step to blame: the node that made it from finite values, or the input or weight that
    /// held it.
    int step = 0;
    Element element;
    /// "Log(0) = −inf", "the input holds NaN".
    std::string cause;
};

/// Steps a run that records its tensors as far as the first finding, looking first at the steps
/// already taken. Infinities that the model stores on purpose, as in a mask, are not findings.
/// `cancelled` is asked before each step.
std::optional<NonFinite> findFirstNonFinite(Run& run, const std::function<bool()>& cancelled = {});

} // namespace kernelscope
