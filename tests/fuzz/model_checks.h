#pragma once

#include "core/graph/model.h"

#include <cstdlib>

namespace kernelscope::testing {

/// Aborts unless a model keeps the promises that the engine relies on, and decodes its weights.
inline void checkModel(const Model& model) {
    const auto insist = [](bool condition) {
        if (!condition) {
            std::abort();
        }
    };
    for (const Graph& graph : model.graphs) {
        const auto exists = [&](TensorRef tensor) {
            return tensor.node >= 0 && tensor.node < graph.size() && tensor.port >= 0;
        };
        insist(std::ranges::all_of(graph.results, exists));
        for (const Node& node : graph.nodes) {
            insist(node.defect || std::ranges::all_of(node.inputs, exists));
            // A few bytes may rightly describe gigabytes of zeros.
            if (node.constant && node.constant->spec().shape.count() < 10'000) {
                try {
                    insist(node.constant->value().spec() == node.constant->spec());
                } catch (const Error&) {
                    insist(!model.problems.empty());
                }
            }
        }
    }
    for (const Port& output : model.outputs) {
        insist(output.tensor.node >= 0 && output.tensor.node < model.main().size());
    }
}

} // namespace kernelscope::testing
