#pragma once

#include "core/compare/comparison.h"

namespace kernelscope {

/// A finished comparison as one HTML page, with no scripts and nothing that it loads from
/// elsewhere. It reads tensors, so it belongs on the comparison's thread.
std::string htmlReport(Comparison& comparison);

/// For a table: "0", "2.4e-07", "overflow", "NaN", "shape".
std::string toString(const Difference& difference);

/// The node's name, with the call or loop iteration that it is in: "add (while #3)".
std::string placeOf(const NodeComparison& node);

} // namespace kernelscope
