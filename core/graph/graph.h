#pragma once

#include "core/graph/attributes.h"

#include <unordered_map>

namespace kernelscope {

/// An index into Graph::nodes.
using NodeId = int32_t;
constexpr NodeId noNode = -1;

/// One output of a node.
struct TensorRef {
    NodeId node = noNode;
    int32_t port = 0;

    auto operator<=>(const TensorRef&) const = default;
};

struct Node {
    std::string name;
    std::string op;
    /// An edge from a node that does not exist has `noNode`, and the node has a `defect`.
    std::vector<TensorRef> inputs;
    std::vector<NodeId> controlInputs;
    Attributes attributes;
    /// The stored value of a constant node.
    ConstantPtr constant;
    /// Why the file's own description of this node cannot run, if it cannot.
    std::shared_ptr<const Error> defect;
};

/// The top-level graph or a function, with its nodes in the file's order.
class Graph {
public:
    std::string name;
    std::vector<Node> nodes;

    /// Of a function: a node for each argument, the values that it returns, and the nodes that
    /// must run whatever it returns.
    std::vector<NodeId> arguments;
    std::vector<TensorRef> results;
    std::vector<NodeId> effects;

    void reserve(int count);
    /// Of two nodes with one name, find() gives the first.
    NodeId add(Node node);
    /// `noNode` if there is none.
    NodeId find(const std::string& nodeName) const;

    int size() const { return static_cast<int>(nodes.size()); }
    /// "node" for port 0, otherwise "node:1".
    std::string nameOf(TensorRef tensor) const;

private:
    std::unordered_map<std::string, NodeId> idByName_;
};

} // namespace kernelscope
