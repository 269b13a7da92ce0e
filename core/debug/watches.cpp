#include "core/debug/watches.h"

namespace kernelscope {

std::string toString(const Watch& watch) {
    const std::string node = toString(watch.node);
    return watch.port == 0 ? node : fmt::format("{}:{}", node, watch.port);
}

std::vector<TensorRef> fetchesFor(const Model& model, const std::optional<NodeName>& target,
                                  const std::vector<Watch>& watches) {
    std::vector<TensorRef> fetches;
    const auto fetch = [&](const NodeName& name, int port) {
        const NodeRef node = findNode(model, name);
        const TensorRef tensor{node.node, port};
        if (node.isValid() && node.graph == mainGraph &&
            std::ranges::find(fetches, tensor) == fetches.end()) {
            fetches.push_back(tensor);
        }
    };

    if (target) {
        fetch(*target, 0);
    }
    if (fetches.empty()) {
        for (const Port& output : model.outputs) {
            fetches.push_back(output.tensor);
        }
    }
    for (const Watch& watch : watches) {
        fetch(watch.node, watch.port);
    }
    return fetches;
}

} // namespace kernelscope
