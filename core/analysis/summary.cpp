#include "core/analysis/summary.h"

#include "core/support/limits.h"

namespace kernelscope {

ModelSummary summarize(const Model& model) {
    ModelSummary summary;
    summary.nodes = model.main().size();
    summary.functions = static_cast<int>(model.functionIds.size());
    for (const Node& node : model.main().nodes) {
        ++summary.ops[node.op];
    }
    for (const Graph& graph : model.graphs) {
        for (const Node& node : graph.nodes) {
            if (!node.constant) {
                continue;
            }
            // A damaged weight may claim any shape.
            const TensorSpec& spec = node.constant->spec();
            const auto count = std::clamp<int64_t>(spec.shape.count(), 0, limits::tensorElements);
            summary.parameters += isFloat(spec.dtype) || isComplex(spec.dtype) ? count : 0;
            summary.weightBytes += count * encodedBytes(spec.dtype);
        }
    }
    return summary;
}

} // namespace kernelscope
