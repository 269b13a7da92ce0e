#include "core/plan/plan.h"

#include "core/plan/node_order.h"

#include <ranges>

namespace kernelscope {
namespace {

constexpr int noLoop = -1;

void sortDistinct(std::vector<TensorRef>& tensors) {
    std::ranges::sort(tensors);
    tensors.erase(std::unique(tensors.begin(), tensors.end()), tensors.end());
}

class Scheduler {
public:
    Scheduler(const Model& model, GraphId graph, const std::vector<TensorRef>& feeds,
              const std::vector<TensorRef>& fetches)
        : graph_(model.graphs[graph]), positions_(graph_.size(), -1) {
        std::vector<TensorRef> roots = fetches;
        for (const NodeId effect : graph_.effects) {
            roots.push_back({effect, wholeNode});
        }
        std::vector<TensorRef> sortedFeeds = feeds;
        sortDistinct(sortedFeeds);
        order_ = orderNodes(model, graph, roots, sortedFeeds);

        schedule_.graph = graph;
        schedule_.loops = order_.loops;
        schedule_.fetchCount = static_cast<int>(fetches.size());
        placeNodes();
        bind(feeds, &Instruction::feeds);
        bind(fetches, &Instruction::fetches);
        for (int position = 0; position < std::ssize(order_.nodes); ++position) {
            connect(position);
        }
        markLastUses();
    }

    Schedule take() { return std::move(schedule_); }

private:
    void placeNodes() {
        schedule_.instructions.reserve(order_.nodes.size());
        for (const NodeId node : order_.nodes) {
            positions_[node] = static_cast<int>(schedule_.instructions.size());
            const bool given = !order_.computed[node];
            schedule_.instructions.push_back(
                {node, order_.ops[node], given ? nullptr : graph_.nodes[node].defect, given});
        }
        for (const Problem& cycle : order_.cycles) {
            instructionOf(cycle.node).defect = std::make_shared<Error>(cycle.error);
        }
        innermostLoop_.assign(order_.nodes.size(), noLoop);
        for (const Loop& loop : schedule_.loops) {
            outerLoop_.push_back(innermostLoop_[loop.begin]);
            std::fill(innermostLoop_.begin() + loop.begin, innermostLoop_.begin() + loop.end,
                      static_cast<int>(outerLoop_.size()) - 1);
        }
    }

    Instruction& instructionOf(NodeId node) { return schedule_.instructions[positions_[node]]; }

    void bind(const std::vector<TensorRef>& tensors,
              std::vector<Instruction::Binding> Instruction::*list) {
        for (int index = 0; index < std::ssize(tensors); ++index) {
            const TensorRef tensor = tensors[index];
            if (tensor.node != noNode && positions_[tensor.node] >= 0) {
                (instructionOf(tensor.node).*list).push_back({tensor.port, index});
            }
        }
    }

    int slotOf(TensorRef tensor) {
        const uint64_t key =
            static_cast<uint64_t>(tensor.node) << 32 | static_cast<uint32_t>(tensor.port);
        const auto [entry, isNew] = slots_.try_emplace(key, schedule_.slotCount);
        if (isNew) {
            instructionOf(tensor.node).outputs.push_back({tensor.port, schedule_.slotCount++});
            producers_.push_back(tensor.node);
        }
        return entry->second;
    }

    void connect(int position) {
        Instruction& instruction = schedule_.instructions[position];
        if (instruction.given) {
            return;
        }
        const Node& node = graph_.nodes[instruction.node];
        for (const TensorRef input : node.inputs) {
            if (input.node == noNode) {
                continue;
            }
            instruction.operands.push_back({slotOf(input)});
            const bool backEdge = order_.hasRole(instruction.node, Role::Merge) &&
                                  order_.hasRole(input.node, Role::NextIteration);
            if (positions_[input.node] >= position && !backEdge && !instruction.defect) {
                instruction.defect = std::make_shared<Error>(
                    fmt::format("its input '{}' comes from a loop that waits for this node",
                                graph_.nameOf(input)));
            }
        }
        for (const NodeId control : node.controlInputs) {
            if (control != noNode) {
                instruction.controls.push_back(positions_[control]);
            }
        }
    }

    /// The outermost loop that reads the slot in every iteration without filling it.
    int loopThatKeeps(int slot, int user) const {
        const NodeId producer = producers_[slot];
        int outermost = noLoop;
        for (int loop = innermostLoop_[user]; loop != noLoop; loop = outerLoop_[loop]) {
            const Loop& range = schedule_.loops[loop];
            if (positions_[producer] >= range.begin && positions_[producer] < range.end) {
                break;
            }
            outermost = loop;
        }
        // A loop variable's first value serves one iteration only.
        const Attribute* constant = graph_.nodes[producer].attributes.find("is_constant");
        const bool firstValue =
            order_.hasRole(producer, Role::Enter) && (!constant || toString(*constant) != "true");
        return firstValue && outermost == innermostLoop_[user] ? noLoop : outermost;
    }

    void markLastUses() {
        std::vector<bool> released(schedule_.slotCount);
        for (int position = static_cast<int>(order_.nodes.size()) - 1; position >= 0; --position) {
            auto& operands = schedule_.instructions[position].operands;
            // Backwards, so that a tensor read twice by one node is taken by the second read.
            for (Instruction::Operand& operand : std::views::reverse(operands)) {
                if (released[operand.slot]) {
                    continue;
                }
                released[operand.slot] = true;
                if (const int loop = loopThatKeeps(operand.slot, position); loop != noLoop) {
                    schedule_.loops[loop].releases.push_back(operand.slot);
                } else {
                    operand.lastUse = true;
                }
            }
        }
    }

    const Graph& graph_;
    NodeOrder order_;
    Schedule schedule_;
    std::vector<int> positions_;
    std::unordered_map<uint64_t, int> slots_;
    std::vector<NodeId> producers_;
    std::vector<int> innermostLoop_;
    std::vector<int> outerLoop_;
};

std::vector<TensorRef> withArguments(std::vector<TensorRef> feeds, const Graph& graph) {
    for (const NodeId argument : graph.arguments) {
        feeds.push_back({argument});
    }
    return feeds;
}

} // namespace

PlanKey makePlanKey(const Model& model, std::vector<TensorRef> feeds,
                    std::vector<TensorRef> fetches) {
    sortDistinct(feeds);
    sortDistinct(fetches);
    return {model.id(), std::move(feeds), std::move(fetches)};
}

std::vector<GraphId> calleesOf(const Model& model, const Node& node) {
    std::vector<GraphId> callees;
    if (model.functionIds.empty()) {
        return callees;
    }
    callees.push_back(model.findFunction(node.op));
    for (const auto& [name, attribute] : node.attributes) {
        if (const auto* function = std::get_if<FunctionName>(&attribute)) {
            callees.push_back(model.findFunction(function->name));
        } else if (const auto* branches = std::get_if<std::vector<FunctionName>>(&attribute)) {
            for (const FunctionName& branch : *branches) {
                callees.push_back(model.findFunction(branch.name));
            }
        }
    }
    std::erase(callees, noGraph);
    return callees;
}

PlanPtr makePlan(const Model& model, const PlanKey& key) {
    auto plan = std::make_shared<Plan>();
    plan->key = key;
    plan->main =
        Scheduler(model, mainGraph, withArguments(key.feeds, model.main()), key.fetches).take();

    std::vector<GraphId> pending;
    const auto addCallees = [&](const Schedule& schedule) {
        for (const Instruction& instruction : schedule.instructions) {
            const Node& node = model.graphs[schedule.graph].nodes[instruction.node];
            std::ranges::copy(calleesOf(model, node), std::back_inserter(pending));
        }
    };
    addCallees(plan->main);
    if (model.initializer != noGraph) {
        pending.push_back(model.initializer);
    }
    while (!pending.empty()) {
        const GraphId id = pending.back();
        pending.pop_back();
        if (!plan->functions.contains(id)) {
            const Graph& function = model.graphs[id];
            plan->functions[id] =
                Scheduler(model, id, withArguments({}, function), function.results).take();
            addCallees(plan->functions[id]);
        }
    }
    return plan;
}

} // namespace kernelscope
