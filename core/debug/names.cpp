#include "core/debug/names.h"

#include <re2/re2.h>

#include <array>

namespace kernelscope {
namespace {

std::vector<NodeRef> matching(const Model& model, const std::string& text, bool literal) {
    RE2::Options options(RE2::Quiet);
    options.set_case_sensitive(false);
    options.set_literal(literal);
    const RE2 pattern(text, options);

    std::array<std::vector<NodeRef>, 3> ranks;
    for (GraphId graph = 0; graph < std::ssize(model.graphs); ++graph) {
        for (NodeId id = 0; id < model.graphs[graph].size(); ++id) {
            const Node& node = nodeAt(model, {graph, id});
            if (RE2::PartialMatch(node.name, pattern) || RE2::PartialMatch(node.op, pattern)) {
                const int inexactRank = node.constant ? 2 : 1;
                ranks[node.name == text ? 0 : inexactRank].push_back({graph, id});
            }
        }
    }
    std::vector<NodeRef> found;
    for (const auto& rank : ranks) {
        found.insert(found.end(), rank.begin(), rank.end());
    }
    return found;
}

} // namespace

NodeName nameOf(const Model& model, NodeRef node) {
    return {node.graph == mainGraph ? std::string() : model.graphs[node.graph].name,
            nodeAt(model, node).name};
}

NodeRef findNode(const Model& model, const NodeName& name) {
    GraphId graph = name.function.empty() ? mainGraph : model.findFunction(name.function);
    if (graph == noGraph && model.initializer != noGraph &&
        model.graphs[model.initializer].name == name.function) {
        graph = model.initializer;
    }
    return graph == noGraph ? NodeRef{} : NodeRef{graph, model.graphs[graph].find(name.node)};
}

std::string toString(const NodeName& name) {
    return name.function.empty() ? name.node : name.function + " › " + name.node;
}

std::vector<NodeRef> searchNodes(const Model& model, const std::string& text) {
    std::vector<NodeRef> found = matching(model, text, true);
    return found.empty() ? matching(model, text, false) : found;
}

} // namespace kernelscope
