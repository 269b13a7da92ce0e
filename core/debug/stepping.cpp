#include "core/debug/stepping.h"

namespace kernelscope {
namespace {

using Destination = std::variant<Position, Goal>;

/// A calling node comes just after the steps of its function.
bool isCaller(const Trace& trace, int step) {
    return step > 0 && trace[step - 1]->depth > trace[step]->depth;
}

Position parentOf(const Step& step, Position part) {
    const bool inOneOfSeveralCalls = part.pass >= 0 && step.calls.size() > 1;
    return {part.step, inOneOfSeveralCalls ? part.call : -1};
}

template <typename Condition>
Goal nextStop(const ModelPtr& model, Condition condition) {
    return [model, condition](const Trace& trace, int step) {
        return isStop(*model, *trace[step]) && condition(trace, step);
    };
}

Destination over(const ModelPtr& model, const Step& step, Position from) {
    if (from.pass >= 0 && from.pass + 1 < std::ssize(step.calls[from.call].passes)) {
        return Position{from.step, from.call, from.pass + 1};
    }
    if (from.call >= 0 && from.call + 1 < std::ssize(step.calls)) {
        return Position{from.step, from.call + 1};
    }
    return nextStop(model, [depth = step.depth](const Trace& trace, int next) {
        return trace[next]->depth <= depth;
    });
}

/// A function that has just been walked through is not offered again by its calling node.
Goal nextAtAnyDepth(const ModelPtr& model) {
    return nextStop(model, [](const Trace& trace, int next) { return !isCaller(trace, next); });
}

Destination into(const ModelPtr& model, const Trace& trace, Position from) {
    const Step& step = *trace[from.step];
    int firstInside = -1;
    for (int index = from.step - 1; index >= 0 && trace[index]->depth > step.depth; --index) {
        firstInside = isStop(*model, *trace[index]) ? index : firstInside;
    }
    if (firstInside >= 0 && from.call < 0) {
        return Position{firstInside};
    }
    const std::vector<Position> parts = partsOf(step);
    const auto next = std::ranges::find_if(parts, [&](Position part) {
        return std::pair(part.call, part.pass) > std::pair(from.call, from.pass);
    });
    return next != parts.end() ? Destination(*next) : nextAtAnyDepth(model);
}

Destination out(const ModelPtr& model, const Step& step, Position from) {
    if (from.call >= 0) {
        return parentOf(step, from);
    }
    const int nesting = nestingOf(step);
    if (nesting == 0) {
        return from;
    }
    return nextStop(model, [nesting](const Trace& trace, int next) {
        return nestingOf(*trace[next]) < nesting;
    });
}

Position back(const Model& model, const Trace& trace, Position from) {
    const Step& step = *trace[from.step];
    if (from.pass > 0) {
        return {from.step, from.call, from.pass - 1};
    }
    if (from.pass < 0 && from.call > 0) {
        return {from.step, from.call - 1};
    }
    if (from.call >= 0) {
        return parentOf(step, from);
    }
    int previous = previousStop(model, trace, from.step);
    while (previous >= 0 && trace[previous]->depth > step.depth) {
        previous = previousStop(model, trace, previous);
    }
    return {previous};
}

} // namespace

bool isListed(const Model& model, const Step& step) {
    return step.error || !nodeAt(model, nodeOf(step)).constant;
}

bool isStop(const Model& model, const Step& step) {
    return !step.dead && isListed(model, step);
}

int previousStop(const Model& model, const Trace& trace, int step) {
    int previous = step - 1;
    while (previous >= 0 && !isStop(model, *trace[previous])) {
        --previous;
    }
    return previous;
}

int nestingOf(const Step& step) {
    int nesting = 0;
    for (const Scope* scope = step.scope.get(); scope != nullptr; scope = scope->parent.get()) {
        ++nesting;
    }
    return nesting;
}

std::vector<Position> partsOf(const Step& step) {
    std::vector<Position> parts;
    for (int call = 0; call < std::ssize(step.calls); ++call) {
        const auto& passes = step.calls[call].passes;
        if (step.calls.size() > 1 || passes.empty()) {
            parts.push_back({step.index, call});
        }
        for (int pass = 0; pass < std::ssize(passes); ++pass) {
            parts.push_back({step.index, call, pass});
        }
    }
    return parts;
}

Destination destinationOf(Move move, const ModelPtr& model, const Trace& trace, Position from) {
    if (from.step < 0) {
        const bool forward = move == Move::Over || move == Move::Into;
        return forward ? Destination(nextAtAnyDepth(model)) : from;
    }
    switch (move) {
    case Move::Over:
        return over(model, *trace[from.step], from);
    case Move::Into:
        return into(model, trace, from);
    case Move::Out:
        return out(model, *trace[from.step], from);
    default:
        return back(*model, trace, from);
    }
}

Goal goalOf(const Model& model, const Bookmark& bookmark) {
    const bool atNode = bookmark.place == Bookmark::Place::Node;
    const NodeRef node = atNode ? findNode(model, bookmark.node) : NodeRef{};
    return [node, occurrence = bookmark.occurrence](const Trace& trace, int step) {
        return nodeOf(*trace[step]) == node && trace[step]->occurrence == occurrence;
    };
}

Position nearestRecorded(const Trace& trace, Position position) {
    if (position.step < 0 || position.step >= std::ssize(trace)) {
        return {};
    }
    const auto& calls = trace[position.step]->calls;
    if (position.call < 0 || position.call >= std::ssize(calls)) {
        return {position.step};
    }
    if (position.pass < 0 || position.pass >= std::ssize(calls[position.call].passes)) {
        return {position.step, position.call};
    }
    return position;
}

} // namespace kernelscope
