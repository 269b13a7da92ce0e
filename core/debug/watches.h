#pragma once

#include "core/debug/names.h"

namespace kernelscope {

/// A tensor that stays in view across steps and runs.
struct Watch {
    NodeName node;
    int port = 0;

    bool operator==(const Watch&) const = default;
};

/// "stem/conv", "split:1".
std::string toString(const Watch& watch);

/// The model's outputs, or only the `target` node's, and then the watched tensors of the main
/// graph. Names that the model lacks are passed over.
std::vector<TensorRef> fetchesFor(const Model& model, const std::optional<NodeName>& target,
                                  const std::vector<Watch>& watches);

} // namespace kernelscope
