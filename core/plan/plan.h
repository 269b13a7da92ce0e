#pragma once

#include "core/graph/model.h"

#include <map>

namespace kernelscope {

struct OpDefinition;

/// A run of instructions that repeats: one frame of Enter, Merge, Switch and NextIteration nodes.
struct Loop {
    std::string name;
    int begin = 0;
    int end = 0;
    /// Slots filled before the loop and read in every iteration, which are freed after it.
    std::vector<int> releases;
};

/// One node in the order. Each tensor that another node reads has a slot.
struct Instruction {
    struct Operand {
        int slot = 0;
        /// Nothing reads the slot after this, so its value can be taken.
        bool lastUse = false;
    };
    /// Ties one of the node's outputs to a place in a list.
    struct Binding {
        int port = 0;
        int index = 0;
    };

    NodeId node = noNode;
    /// Null for an op that is not supported.
    const OpDefinition* op = nullptr;
    /// Why it cannot run, if that is already known.
    std::shared_ptr<const Error> defect;
    /// All that is needed of it is fed, so it reads nothing.
    bool given = false;
    std::vector<Operand> operands;
    /// The positions of the instructions that it waits for.
    std::vector<int> controls;
    std::vector<Binding> outputs;
    std::vector<Binding> feeds;
    std::vector<Binding> fetches;
};

/// The nodes of one graph that some fetches need, in topological order, with each tensor's last
/// use. The nodes of a loop are adjacent. A function's feeds are its arguments.
struct Schedule {
    GraphId graph = mainGraph;
    std::vector<Instruction> instructions;
    /// Sorted by their beginnings, outer before inner.
    std::vector<Loop> loops;
    int slotCount = 0;
    int fetchCount = 0;
};

/// What to compute, from what.
struct PlanKey {
    int64_t model = 0;
    /// Sorted and distinct, so that the order in which they were named does not matter.
    std::vector<TensorRef> feeds;
    std::vector<TensorRef> fetches;

    auto operator<=>(const PlanKey&) const = default;
};

PlanKey makePlanKey(const Model& model, std::vector<TensorRef> feeds,
                    std::vector<TensorRef> fetches);

/// The schedule of the main graph, and those of the functions that it can reach. The main graph
/// is fed the key's feeds, then the initializer's results.
struct Plan {
    PlanKey key;
    Schedule main;
    std::map<GraphId, Schedule> functions;
};

using PlanPtr = std::shared_ptr<const Plan>;

/// Never refuses a node that cannot run: the run stops when it gets there.
PlanPtr makePlan(const Model& model, const PlanKey& key);

/// The functions that a node may call.
std::vector<GraphId> calleesOf(const Model& model, const Node& node);

} // namespace kernelscope
