#pragma once

#include "core/compare/comparison.h"

namespace kernelscope {

/// A finished comparison as one HTML page, with no scripts and nothing that it loads from
/// elsewhere. It reads tensors, so it belongs on the comparison's thread.
std::string htmlReport(Comparison& comparison);

} // namespace kernelscope
