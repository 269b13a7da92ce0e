#pragma once

#include "core/graph/model.h"

#include <map>

namespace kernelscope {

struct InferredShapes {
    /// For each node of the main graph, its outputs; empty where they depend on data.
    std::vector<std::vector<TensorSpec>> outputs;
    /// Nodes whose inputs do not fit them.
    std::vector<Problem> mismatches;

    /// Null if unknown.
    const TensorSpec* find(TensorRef tensor) const;
};

/// Runs the lowerings with no large data, evaluating only small tensors. An input that is not in
/// `inputs` has its declared shape, if that is fixed. Safe on any thread.
InferredShapes inferShapes(const Model& model, const std::map<TensorRef, TensorSpec>& inputs = {});

} // namespace kernelscope
