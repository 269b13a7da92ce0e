#pragma once

#include "core/plan/plan.h"
#include "core/run/trace.h"

namespace kernelscope {

/// One execution of a schedule: where it is, its live tensors, and the loops that it is in.
class Frame {
public:
    Frame(const Graph& graph, const Schedule& schedule, Values feeds,
          std::shared_ptr<const Scope> scope);

    const Graph& graph() const { return graph_; }
    GraphId graphId() const { return schedule_.graph; }
    int position() const { return position_; }
    bool atEnd() const { return position_ == std::ssize(schedule_.instructions); }
    const Instruction& instruction() const { return schedule_.instructions[position_]; }
    const Node& node() const { return graph_.nodes[instruction().node]; }
    const std::shared_ptr<const Scope>& scope() const { return scope_; }
    /// Trips so far around the innermost loop.
    int64_t iteration() const { return loops_.empty() ? 0 : loops_.back().iteration; }

    /// Whether the instruction lies on a branch that was not taken.
    bool isDead() const;
    /// Whether it is dead only as part of a loop's mechanics: an Exit while the loop goes on, or
    /// the body once the loop is over.
    bool isIdle() const;

    /// The instruction's inputs. Those at their last use leave the frame.
    Values takeInputs();
    /// Puts the feeds in the place of the outputs that they stand for.
    void applyFeeds(Values& outputs);
    /// Hands the outputs to their readers, and moves on, which may be back to a loop's beginning.
    void finishInstruction(const Values& outputs, bool alive);

    Values takeFetches() { return std::move(fetches_); }

private:
    struct ActiveLoop {
        size_t index;
        int64_t iteration = 0;
        bool continues = false;
        bool exited = false;
    };

    const Value& outputAt(const Values& outputs, int port) const;
    void enterLoops();
    void leaveOrRepeatLoops();

    const Graph& graph_;
    const Schedule& schedule_;
    int position_ = 0;
    Values feeds_;
    Values slots_;
    Values fetches_;
    /// By position, for control edges.
    std::vector<bool> alive_;
    std::vector<ActiveLoop> loops_;
    size_t nextLoop_ = 0;
    std::shared_ptr<const Scope> scope_;
};

} // namespace kernelscope
