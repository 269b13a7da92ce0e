#pragma once

#include "core/compare/comparison.h"

namespace kernelscope {

/// `fetchError` is the largest accumulated error of a fetch. Where the sides have no fetch in
/// common, as with a partial recording, every node counts as one.
Verdict verdictOn(const Comparison& comparison, std::optional<double> fetchError);

} // namespace kernelscope
