#pragma once

#include "core/graph/model.h"

#include <map>

namespace kernelscope {

struct ModelSummary {
    /// Of the main graph.
    int nodes = 0;
    std::map<std::string, int64_t> ops;
    int functions = 0;
    /// The elements of the floating-point constants, in functions too. The others are mostly
    /// shapes and axes.
    int64_t parameters = 0;
    /// Of all constants, in their own dtypes: quantised weights count as what they decode to.
    int64_t weightBytes = 0;
};

/// Decodes no weights.
ModelSummary summarize(const Model& model);

} // namespace kernelscope
