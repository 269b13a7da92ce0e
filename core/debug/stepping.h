#pragma once

#include "core/debug/names.h"
#include "core/run/trace.h"

namespace kernelscope {

inline NodeRef nodeOf(const Step& step) {
    return {step.graph, step.node};
}

/// Constants are folded into their users, so they are listed only if they fail.
bool isListed(const Model& model, const Step& step);
/// Stepping also passes over the branches that were not taken.
bool isStop(const Model& model, const Step& step);
/// The nearest stop before a step; -1 if there is none.
int previousStop(const Model& model, const Trace& trace, int step);
/// How many loops and calls a step is inside.
int nestingOf(const Step& step);

/// The positions inside a step, in order. The passes of an only call stand for that call.
std::vector<Position> partsOf(const Step& step);

enum class Move {
    Over, ///< The next node, call or pass at this level.
    Into, ///< The first part of this one: a call, a pass, or a node of the function it called.
    Out,  ///< The call, the node, or what follows the function or the loop.
    Back,
};

/// Says whether a step ahead is the one to stop at. It is asked with that step in the trace.
using Goal = std::function<bool(const Trace& trace, int step)>;

/// Where a move leads: to a recorded position, or forward until a goal is met.
std::variant<Position, Goal> destinationOf(Move move, const ModelPtr& model, const Trace& trace,
                                           Position from);

/// A position that means the same in another run.
struct Bookmark {
    enum class Place { Start, Node, End };

    Place place = Place::Start;
    NodeName node;
    int occurrence = 0;
    int call = -1;
    int pass = -1;

    bool operator==(const Bookmark&) const = default;
};

/// Never met if the bookmark is at the end, or if the run does not come to its node.
Goal goalOf(const Model& model, const Bookmark& bookmark);
/// The position itself if the trace has it, or else the call, the step or the start.
Position nearestRecorded(const Trace& trace, Position position);

} // namespace kernelscope
