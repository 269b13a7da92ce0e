#pragma once

#include "core/graph/model.h"

namespace kernelscope {

/// A node of any of a model's graphs.
struct NodeRef {
    GraphId graph = mainGraph;
    NodeId node = noNode;

    bool isValid() const { return node != noNode; }
    auto operator<=>(const NodeRef&) const = default;
};

/// One output of such a node.
struct OutputRef {
    GraphId graph = mainGraph;
    NodeId node = noNode;
    int port = 0;

    bool isValid() const { return node != noNode; }
    NodeRef owner() const { return {graph, node}; }
    TensorRef tensor() const { return {node, port}; }
    auto operator<=>(const OutputRef&) const = default;
};

/// Where a run is paused: just after a step, or just after one of its kernel calls or shader
/// passes. The step is always in the trace whole.
struct Position {
    /// An index into the trace; -1 before the first step.
    int step = -1;
    /// An index into Step::calls; -1 for the node as a whole.
    int call = -1;
    /// An index into CallRecord::passes; -1 for the call as a whole.
    int pass = -1;

    bool operator==(const Position&) const = default;
};

/// What has become of a node at a position.
enum class NodeState {
    Pending,
    Current,
    Done,
    Dead,   ///< Its latest turn was on a branch that was not taken.
    Failed, ///< It ended the run.
    Unused, ///< The fetches do not need it.
};

} // namespace kernelscope
