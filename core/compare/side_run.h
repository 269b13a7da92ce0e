#pragma once

#include "core/compare/comparison.h"
#include "core/compare/matching.h"

namespace kernelscope {

/// One side's tensors, asked for by the nodes of the model that leads the comparison. A run only
/// goes as far as it has been asked, so what is asked for is still in its history.
class SideRun {
public:
    SideRun(const Side& side, const Model& leader, OrderCache& orders);

    /// This side's place for a step of the leader; none if it has no such step.
    std::optional<NodeComparison::Place> find(const Step& leaderStep);
    std::optional<Tensor> tensor(const NodeComparison::Place& place, int port);

    Run* run() { return run_.get(); }
    const std::vector<std::string>& unknownNames() const { return unknownNames_; }

private:
    using StepKey = std::tuple<GraphId, NodeId, int>;

    bool isPlanned(GraphId graph, NodeId node) const;

    NodeMatching matching_;
    std::unique_ptr<Run> run_;
    std::vector<bool> planned_;
    std::map<StepKey, StepPtr> steps_;
    std::map<TensorRef, Tensor> recorded_;
    std::vector<std::string> unknownNames_;
};

} // namespace kernelscope
