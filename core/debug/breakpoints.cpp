#include "core/debug/breakpoints.h"

#include "core/debug/stepping.h"
#include "core/ops/op_table.h"
#include "core/tensor/statistics.h"

#include <fmt/format.h>

namespace kernelscope {
namespace {

using Condition = Breakpoint::Condition;

bool isOp(const Model& model, const Node& node, const std::string& op) {
    const OpDefinition* definition = findOp(model, node);
    return node.op == op || (definition != nullptr && toString(definition->kind) == op);
}

/// The paths of the loops around a step that are in the iteration.
std::vector<std::string> loopsIn(int64_t iteration, const Step& step) {
    std::vector<std::string> paths;
    for (const Scope* scope = step.scope.get(); scope != nullptr; scope = scope->parent.get()) {
        if (scope->iteration == iteration) {
            paths.push_back(scopePath(scope));
        }
    }
    return paths;
}

bool meetsIteration(const Breakpoint& breakpoint, const Run& run, const Step& step) {
    const std::vector<std::string> loops = loopsIn(*breakpoint.iteration, step);
    const bool alone =
        !breakpoint.node && breakpoint.op.empty() && breakpoint.condition == Condition::Always;
    if (loops.empty() || !alone) {
        return !loops.empty();
    }
    const int previous = previousStop(*run.setup().model, run.trace(), step.index);
    if (previous < 0) {
        return true;
    }
    const std::vector<std::string> before = loopsIn(*breakpoint.iteration, *run.trace()[previous]);
    return std::ranges::find(before, loops.front()) == before.end();
}

bool meetsCondition(const Breakpoint& breakpoint, const Statistics& statistics) {
    switch (breakpoint.condition) {
    case Condition::NonFinite:
        return statistics.nans + statistics.infinities > 0;
    case Condition::OutsideRange:
        return statistics.nans + statistics.infinities > 0 || statistics.min < breakpoint.low ||
               statistics.max > breakpoint.high;
    case Condition::AllZeros:
        return statistics.count > 0 && statistics.zeros == statistics.count;
    default:
        return true;
    }
}

bool outputsMeetCondition(const Breakpoint& breakpoint, Run& run, const Step& step) {
    return std::ranges::any_of(step.outputs, [&](const TensorRecord& output) {
        return output.hasElements() && output.spec.dtype != DType::String &&
               meetsCondition(breakpoint, statisticsOf(run.tensor(output)));
    });
}

} // namespace

std::string toString(const Breakpoint& breakpoint) {
    std::vector<std::string> parts;
    if (breakpoint.node) {
        parts.push_back(toString(*breakpoint.node));
    }
    if (!breakpoint.op.empty()) {
        parts.push_back("any " + breakpoint.op);
    }
    if (breakpoint.iteration) {
        parts.push_back(fmt::format("iteration {}", *breakpoint.iteration));
    }
    if (breakpoint.condition == Condition::NonFinite) {
        parts.emplace_back("NaN or infinity");
    } else if (breakpoint.condition == Condition::OutsideRange) {
        parts.push_back(fmt::format("a value outside {}…{}", breakpoint.low, breakpoint.high));
    } else if (breakpoint.condition == Condition::AllZeros) {
        parts.emplace_back("all zeros");
    }
    return parts.empty() ? "every node" : fmt::format("{}", fmt::join(parts, ", "));
}

BreakpointSet::BreakpointSet(const Model& model, const std::vector<Breakpoint>& breakpoints) {
    for (const Breakpoint& breakpoint : breakpoints) {
        const NodeRef node = breakpoint.node ? findNode(model, *breakpoint.node) : NodeRef{};
        if (breakpoint.enabled && node.isValid() == breakpoint.node.has_value()) {
            breakpoints_.emplace_back(breakpoint, node);
        }
    }
}

const Breakpoint* BreakpointSet::hit(Run& run, const Step& step) const {
    const Model& model = *run.setup().model;
    for (const auto& [breakpoint, node] : breakpoints_) {
        // Constants are passed over, unless one is asked for by name.
        const bool applies =
            node.isValid() ? node == nodeOf(step) && !step.dead : isStop(model, step);
        if (applies &&
            (breakpoint.op.empty() || isOp(model, nodeAt(model, nodeOf(step)), breakpoint.op)) &&
            (!breakpoint.iteration || meetsIteration(breakpoint, run, step)) &&
            (breakpoint.condition == Condition::Always ||
             outputsMeetCondition(breakpoint, run, step))) {
            return &breakpoint;
        }
    }
    return nullptr;
}

} // namespace kernelscope
