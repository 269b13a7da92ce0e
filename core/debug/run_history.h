#pragma once

#include "core/debug/stepping.h"
#include "core/plan/plan.h"

namespace kernelscope {

/// A copy of a run's trace, indexed so that questions about a node stay quick at any length.
class RunHistory {
public:
    RunHistory() = default;
    /// Until there is a plan, a topological order stands in for its main schedule.
    RunHistory(ModelPtr model, const std::vector<NodeId>& order);
    RunHistory(ModelPtr model, PlanPtr plan);

    void append(const Trace& steps, bool finished);

    const PlanPtr& plan() const { return plan_; }
    const Trace& trace() const { return trace_; }
    bool finished() const { return finished_; }

    /// The steps that are listed, then the main graph's nodes that are still to come.
    const std::vector<int>& listed() const { return listed_; }
    std::span<const NodeId> upcoming() const;
    /// How many listed steps there are, up to and including a step.
    int listedThrough(int step) const;

    /// From 1, without constants; 0 for a node that has no place.
    int orderNumber(NodeRef node) const;
    int numberedNodes() const { return static_cast<int>(mainOrder_.size()); }

    /// The node's latest step up to and including `step`, or null.
    StepPtr stepOf(NodeRef node, int step) const;
    StepPtr firstStepOf(NodeRef node) const;
    NodeState stateOf(NodeRef node, int step) const;
    bool comesAfter(NodeRef node, int step) const;
    /// The time of the slowest step.
    double longestMilliseconds() const { return longestMilliseconds_; }

private:
    struct NodeRecord {
        bool scheduled = false;
        int number = 0;
        std::vector<int> steps;
    };

    void schedule(GraphId graph, const std::vector<NodeId>& nodes);
    const NodeRecord& recordOf(NodeRef node) const;

    ModelPtr model_;
    PlanPtr plan_;
    Trace trace_;
    bool finished_ = false;
    std::vector<int> listed_;
    std::vector<std::vector<NodeRecord>> nodes_;
    std::vector<NodeId> mainOrder_;
    /// The number of the main graph's node that came up last.
    int reached_ = 0;
    double longestMilliseconds_ = 0;
};

} // namespace kernelscope
