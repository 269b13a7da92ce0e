#include "core/layout/layout.h"

#include "core/layout/layered_graph.h"

namespace kernelscope {

std::optional<Layout> layOut(const LayoutGraph& graph, const Cancelled& cancelled) {
    const Cancelled stop = [&] { return cancelled && cancelled(); };

    layered::LayeredGraph layers = layered::addLanes(graph, layered::rank(graph));
    const int64_t crossings = layered::order(layers, stop);
    if (stop()) {
        return std::nullopt;
    }
    const layered::Placement placement = layered::place(graph, layers, layered::straighten(layers));
    if (stop()) {
        return std::nullopt;
    }
    Layout layout = layered::route(graph, layers, placement);
    layout.crossings = crossings;
    return layout;
}

} // namespace kernelscope
