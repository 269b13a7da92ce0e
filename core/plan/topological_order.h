#pragma once

#include "core/graph/model.h"

namespace kernelscope {

struct TopologicalOrder {
    /// Each node after its inputs. A loop's back edges, and one edge of each cycle, are ignored.
    std::vector<NodeId> nodes;
    /// One for each cycle that is not a loop.
    std::vector<Problem> cycles;
};

/// Every node of a graph: first what its outputs need, in the order in which a run takes them.
TopologicalOrder topologicalOrder(const Model& model, GraphId graph = mainGraph);

} // namespace kernelscope
