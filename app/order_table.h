#pragma once

#include "core/graph/graph.h"

namespace kernelscope {

/// Prints the nodes, numbered, with their ops and what they read.
void printOrder(const Graph& graph, const std::vector<NodeId>& order);

} // namespace kernelscope
