#include "core/debug/run_history.h"

namespace kernelscope {
namespace {

std::vector<NodeId> nodesOf(const Schedule& schedule) {
    std::vector<NodeId> nodes(schedule.instructions.size());
    std::ranges::transform(schedule.instructions, nodes.begin(), &Instruction::node);
    return nodes;
}

} // namespace

RunHistory::RunHistory(ModelPtr model, const std::vector<NodeId>& order)
    : model_(std::move(model)) {
    for (const Graph& graph : model_->graphs) {
        nodes_.emplace_back(graph.nodes.size());
    }
    schedule(mainGraph, order);
}

RunHistory::RunHistory(ModelPtr model, PlanPtr plan)
    : RunHistory(std::move(model), nodesOf(plan->main)) {
    plan_ = std::move(plan);
    for (const auto& [graph, function] : plan_->functions) {
        schedule(graph, nodesOf(function));
    }
}

void RunHistory::schedule(GraphId graph, const std::vector<NodeId>& nodes) {
    int number = 0;
    for (const NodeId node : nodes) {
        nodes_[graph][node].scheduled = true;
        if (nodeAt(*model_, {graph, node}).constant) {
            continue;
        }
        nodes_[graph][node].number = ++number;
        if (graph == mainGraph) {
            mainOrder_.push_back(node);
        }
    }
}

void RunHistory::append(const Trace& steps, bool finished) {
    for (const StepPtr& step : steps) {
        NodeRecord& record = nodes_[step->graph][step->node];
        record.steps.push_back(step->index);
        trace_.push_back(step);
        if (isListed(*model_, *step)) {
            listed_.push_back(step->index);
            longestMilliseconds_ = std::max(longestMilliseconds_, step->milliseconds);
        }
        if (step->graph == mainGraph && record.number > 0) {
            reached_ = record.number;
        }
    }
    finished_ = finished;
}

std::span<const NodeId> RunHistory::upcoming() const {
    const bool complete = finished_ && (trace_.empty() || !trace_.back()->error);
    return std::span(mainOrder_).subspan(complete ? mainOrder_.size() : reached_);
}

int RunHistory::listedThrough(int step) const {
    return static_cast<int>(std::ranges::upper_bound(listed_, step) - listed_.begin());
}

const RunHistory::NodeRecord& RunHistory::recordOf(NodeRef node) const {
    static const NodeRecord none;
    const bool known = node.graph >= 0 && node.graph < std::ssize(nodes_) && node.node >= 0 &&
                       node.node < std::ssize(nodes_[node.graph]);
    return known ? nodes_[node.graph][node.node] : none;
}

int RunHistory::orderNumber(NodeRef node) const {
    return recordOf(node).number;
}

StepPtr RunHistory::stepOf(NodeRef node, int step) const {
    const std::vector<int>& steps = recordOf(node).steps;
    const auto after = std::ranges::upper_bound(steps, step);
    return after == steps.begin() ? nullptr : trace_[*(after - 1)];
}

StepPtr RunHistory::firstStepOf(NodeRef node) const {
    const std::vector<int>& steps = recordOf(node).steps;
    return steps.empty() ? nullptr : trace_[steps.front()];
}

NodeState RunHistory::stateOf(NodeRef node, int step) const {
    const StepPtr latest = stepOf(node, step);
    if (!latest) {
        return recordOf(node).scheduled || !plan_ ? NodeState::Pending : NodeState::Unused;
    }
    if (latest->error) {
        return NodeState::Failed;
    }
    if (latest->dead) {
        return NodeState::Dead;
    }
    return latest->index == step ? NodeState::Current : NodeState::Done;
}

bool RunHistory::comesAfter(NodeRef node, int step) const {
    const std::vector<int>& steps = recordOf(node).steps;
    return !steps.empty() && steps.back() > step;
}

} // namespace kernelscope
