#include "core/graph/graph.h"

#include "core/support/limits.h"

namespace kernelscope {

void Graph::reserve(int count) {
    nodes.reserve(count);
    idByName_.reserve(count);
}

NodeId Graph::add(Node node) {
    require(size() < limits::nodes, "the graph is past the limit of {} nodes", limits::nodes);
    const NodeId id = size();
    idByName_.try_emplace(node.name, id);
    nodes.push_back(std::move(node));
    return id;
}

NodeId Graph::find(const std::string& nodeName) const {
    const auto found = idByName_.find(nodeName);
    return found == idByName_.end() ? noNode : found->second;
}

std::string Graph::nameOf(TensorRef tensor) const {
    const std::string& nodeName = nodes.at(tensor.node).name;
    return tensor.port == 0 ? nodeName : fmt::format("{}:{}", nodeName, tensor.port);
}

} // namespace kernelscope
