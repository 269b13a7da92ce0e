#pragma once

#include "core/compare/comparison.h"

namespace kernelscope {

struct Extraction {
    /// The model file in the folder.
    std::string modelPath;
    /// The keys of inputs.npz and of expected.npz, which are tensors of that model.
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
};

/// Saves a step of a run that keeps its tensors as a model of that one node, in the format that
/// the node came from. The inputs that it had and the outputs that it gave lie beside the model.
/// Makes the folder if need be. Refuses a node that cannot stand alone, and says why.
Extraction extractStep(Run& run, const Step& step, const std::string& folder);

/// The same for a compared node, with the inputs and outputs of the side that its own error is
/// measured against: A, or the recording.
Extraction extractNode(Comparison& comparison, const NodeComparison& node,
                       const std::string& folder);

} // namespace kernelscope
