#include "app/order_table.h"

#include "app/terminal.h"

namespace kernelscope {

void printOrder(const Graph& graph, const std::vector<NodeId>& order) {
    constexpr size_t mostInputsShown = 3;
    Table table("Topological order", {"#>", "node", "op", "reads"});
    for (size_t place = 0; place < order.size(); ++place) {
        const Node& node = graph.nodes[order[place]];
        std::string reads;
        for (size_t index = 0; index < std::min(node.inputs.size(), mostInputsShown); ++index) {
            reads += index == 0 ? "" : ", ";
            reads += node.inputs[index].node == noNode ? "?" : graph.nameOf(node.inputs[index]);
        }
        if (node.inputs.size() > mostInputsShown) {
            reads += fmt::format(" and {} more", node.inputs.size() - mostInputsShown);
        }
        table.add({std::to_string(place + 1), node.name, node.op, reads});
    }
    table.print();
}

} // namespace kernelscope
