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

/// One node in the order. Each tensor that something reads has a slot.
struct Instruction {
    struct Operand {
        int slot;
        /// Nothing reads the slot after this, so its value can be taken.
        bool lastUse = false;
    };
    struct Result {
        int port;
        int slot;
    };

    NodeId node = noNode;
    /// Null for an op that is not supported.
    const OpDefinition* op = nullptr;
    /// Its values are given by feeds or arguments, so it reads nothing.
    bool given = false;
    std::vector<Operand> operands;
    /// The positions of the instructions that it waits for.
    std::vector<int> controls;
    std::vector<Result> results;
};

/// The nodes of one graph that some results need, in topological order, with each tensor's last
/// use. The nodes of a loop are adjacent.
struct Schedule {
    GraphId graph = mainGraph;
    std::vector<Instruction> instructions;
    /// Sorted by their beginnings, outer before inner.
    std::vector<Loop> loops;
    int slotCount = 0;
    std::vector<int> givenSlots;
    std::vector<int> resultSlots;
};

/// What to compute, from what.
struct PlanKey {
    int64_t model = 0;
    /// Sorted and distinct, so that the order in which they were named does not matter.
    std::vector<TensorRef> feeds;
    std::vector<TensorRef> fetches;
    /// Every node runs, and all its outputs are fetched.
    bool fetchAll = false;

    auto operator<=>(const PlanKey&) const = default;
};

PlanKey makePlanKey(const Model& model, std::vector<TensorRef> feeds,
                    std::vector<TensorRef> fetches, bool fetchAll = false);

/// The schedule of the main graph, and those of the functions that it can reach.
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
