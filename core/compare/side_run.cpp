#include "core/compare/side_run.h"

namespace kernelscope {

SideRun::SideRun(const Side& side, const Model& leader, OrderCache& orders)
    : matching_(leader, side.recording ? leader : *side.setup.model) {
    if (side.recording) {
        for (const auto& [name, tensor] : *side.recording) {
            try {
                recorded_.emplace(leader.resolve(name), tensor);
            } catch (const Error&) {
                unknownNames_.push_back(name);
            }
        }
        return;
    }
    run_ = std::make_unique<Run>(side.setup, *side.backend, orders, Run::Recording::Tensors);
    planned_.resize(side.setup.model->main().size());
    for (const Instruction& instruction : run_->plan()->main.instructions) {
        planned_[instruction.node] = true;
    }
}

bool SideRun::isPlanned(GraphId graph, NodeId node) const {
    return node != noNode && (graph != mainGraph || planned_[node]);
}

std::optional<NodeComparison::Place> SideRun::find(const Step& leaderStep) {
    const auto [graph, node] = matching_.partnerOf(leaderStep.graph, leaderStep.node);
    if (!run_) {
        // A recording has one value for each name, which cannot stand for a loop's iterations.
        return leaderStep.scope ? std::nullopt : std::optional(NodeComparison::Place{graph, node});
    }
    const StepKey key{graph, node, leaderStep.occurrence};
    while (isPlanned(graph, node) && !steps_.contains(key) && !run_->finished()) {
        run_->step();
        const StepPtr& step = run_->trace().back();
        steps_.emplace(StepKey{step->graph, step->node, step->occurrence}, step);
    }
    const auto found = steps_.find(key);
    return found == steps_.end() ? std::nullopt
                                 : std::optional(NodeComparison::Place{graph, node, found->second});
}

std::optional<Tensor> SideRun::tensor(const NodeComparison::Place& place, int port) {
    if (!run_) {
        const auto found = recorded_.find({place.node, port});
        return found == recorded_.end() ? std::nullopt : std::optional(found->second);
    }
    const std::vector<TensorRecord>& outputs = place.step->outputs;
    return port < std::ssize(outputs) && outputs[port].hasElements()
               ? std::optional(run_->tensor(outputs[port]))
               : std::nullopt;
}

} // namespace kernelscope
