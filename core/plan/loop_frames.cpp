// Turns the frames of a graph with Enter and Exit nodes into ranges of its order.

#include "core/plan/depth_first.h"
#include "core/plan/node_order.h"
#include "core/support/limits.h"

namespace kernelscope {
namespace {

constexpr int topLevel = 0;

/// The tree of frames. Its items are the nodes, followed by one item for each frame.
class FrameTree {
public:
    FrameTree(const Graph& graph, const DepthFirstOrder::Dependencies& dependencies,
              const NodeOrder& order)
        : nodeCount_(graph.size()), frameOfItem_(graph.size() + 1, topLevel) {
        std::vector<int> outputFrame(graph.size(), topLevel);
        for (const NodeId node : order.nodes) {
            int frame = topLevel;
            for (const NodeId input : dependencies[node]) {
                frame = depths_[outputFrame[input]] > depths_[frame] ? outputFrame[input] : frame;
            }
            frameOfItem_[node] = frame;
            outputFrame[node] = frame;
            if (order.hasRole(node, Role::Enter)) {
                outputFrame[node] = frameNamed(graph.nodes[node], frame);
            } else if (order.hasRole(node, Role::Exit)) {
                outputFrame[node] = frameOfItem_[itemOf(frame)];
            }
        }
    }

    int itemCount() const { return static_cast<int>(frameOfItem_.size()); }
    int frameCount() const { return itemCount() - nodeCount_; }
    int frameOf(int item) const { return frameOfItem_[item]; }
    int itemOf(int frame) const { return nodeCount_ + frame; }
    const std::string& nameOf(int frame) const { return names_[frame]; }

    /// The two items of one frame that are, or hold, these two.
    std::pair<int, int> siblings(int a, int b) const {
        while (frameOf(a) != frameOf(b)) {
            int& deeper = depths_[frameOf(a)] > depths_[frameOf(b)] ? a : b;
            deeper = itemOf(frameOf(deeper));
        }
        return {a, b};
    }

private:
    int frameNamed(const Node& enter, int parent) {
        const Attribute* attribute = enter.attributes.find("frame_name");
        const std::string name = attribute ? toString(*attribute) : "";
        const auto [entry, isNew] = frameByName_.try_emplace(name, frameCount());
        if (isNew) {
            require(depths_[parent] < limits::nesting, "loops are nested past the limit of {}",
                    limits::nesting);
            frameOfItem_.push_back(parent);
            depths_.push_back(depths_[parent] + 1);
            names_.push_back(name);
        }
        return entry->second;
    }

    int nodeCount_;
    std::vector<int> frameOfItem_;
    std::vector<int> depths_{0};
    std::vector<std::string> names_{""};
    std::unordered_map<std::string, int> frameByName_;
};

/// The items of each frame in order, where an inner frame waits for all that its nodes need.
std::vector<std::vector<int>> orderItems(const FrameTree& tree,
                                         const DepthFirstOrder::Dependencies& dependencies,
                                         const NodeOrder& order) {
    DepthFirstOrder::Dependencies itemDependencies(tree.itemCount());
    for (const NodeId node : order.nodes) {
        for (const NodeId input : dependencies[node]) {
            if (const auto [user, needed] = tree.siblings(node, input); user != needed) {
                itemDependencies[user].push_back(needed);
            }
        }
    }
    DepthFirstOrder search(itemDependencies);
    for (const NodeId node : order.nodes) {
        for (int item = node; item != tree.itemOf(topLevel);
             item = tree.itemOf(tree.frameOf(item))) {
            search.visit(item);
        }
    }
    std::vector<std::vector<int>> items(tree.frameCount());
    for (const int item : search.order()) {
        items[tree.frameOf(item)].push_back(item);
    }
    // A value for the next iteration must not be seen by a Merge of this one.
    for (std::vector<int>& frame : items) {
        std::ranges::stable_partition(frame, [&](int item) {
            return item >= tree.itemOf(topLevel) || !order.hasRole(item, Role::NextIteration);
        });
    }
    return items;
}

} // namespace

void groupLoops(const Graph& graph, const DepthFirstOrder::Dependencies& dependencies,
                NodeOrder& order) {
    const FrameTree tree(graph, dependencies, order);
    const std::vector<std::vector<int>> items = orderItems(tree, dependencies, order);

    struct OpenFrame {
        int frame;
        size_t loop = 0;
        size_t nextItem = 0;
    };
    order.nodes.clear();
    std::vector<OpenFrame> open{{topLevel}};
    while (!open.empty()) {
        OpenFrame& top = open.back();
        const int position = static_cast<int>(order.nodes.size());
        if (top.nextItem == items[top.frame].size()) {
            if (top.frame != topLevel) {
                order.loops[top.loop].end = position;
            }
            open.pop_back();
        } else if (const int item = items[top.frame][top.nextItem++]; item < graph.size()) {
            order.nodes.push_back(item);
        } else {
            const int frame = item - graph.size();
            open.push_back({frame, order.loops.size()});
            order.loops.push_back({tree.nameOf(frame), position});
        }
    }
}

} // namespace kernelscope
