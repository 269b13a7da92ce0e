#include "core/run/frame.h"

#include "core/ops/op_table.h"

namespace kernelscope {
namespace {

bool hasRole(const Instruction& instruction, Role role) {
    return instruction.op != nullptr && instruction.op->role == role;
}

} // namespace

Frame::Frame(const Graph& graph, const Schedule& schedule, Values feeds,
             std::shared_ptr<const Scope> scope)
    : graph_(graph), schedule_(schedule), feeds_(feeds.size()), slots_(schedule.slotCount),
      fetches_(schedule.fetchCount), alive_(schedule.instructions.size()),
      scope_(std::move(scope)) {
    // A feed that nothing reads is released now.
    for (const Instruction& instruction : schedule.instructions) {
        for (const Instruction::Binding& feed : instruction.feeds) {
            feeds_.at(feed.index) = std::move(feeds[feed.index]);
        }
    }
    enterLoops();
}

bool Frame::isDead() const {
    const Instruction& current = instruction();
    if (current.defect) {
        return false;
    }
    const auto deadInput = [&](Instruction::Operand input) { return slots_[input.slot].isDead(); };
    if (hasRole(current, Role::Merge)) {
        return !current.given && std::ranges::all_of(current.operands, deadInput);
    }
    return std::ranges::any_of(current.operands, deadInput) ||
           std::ranges::any_of(current.controls, [&](int control) { return !alive_[control]; });
}

bool Frame::isIdle() const {
    if (loops_.empty() || !isDead()) {
        return false;
    }
    return hasRole(instruction(), Role::Exit) || (loops_.back().exited && iteration() > 0);
}

Values Frame::takeInputs() {
    Values inputs;
    inputs.reserve(instruction().operands.size());
    for (const auto [slot, lastUse] : instruction().operands) {
        inputs.push_back(lastUse ? std::exchange(slots_[slot], {}) : slots_[slot]);
    }
    return inputs;
}

void Frame::applyFeeds(Values& outputs) {
    constexpr int mostOutputs = 1 << 20;
    for (const auto [port, index] : instruction().feeds) {
        require(port < (instruction().given ? mostOutputs : std::ssize(outputs)),
                "it has no output {}", port);
        outputs.resize(std::max<size_t>(outputs.size(), port + 1));
        outputs[port] = loops_.empty() ? std::exchange(feeds_[index], {}) : feeds_[index];
    }
}

const Value& Frame::outputAt(const Values& outputs, int port) const {
    require(port >= 0 && port < std::ssize(outputs), "output {} is asked for, but {} has {}", port,
            node().op, outputs.size());
    return outputs[port];
}

void Frame::finishInstruction(const Values& outputs, bool alive) {
    const Instruction& current = instruction();
    // An Exit keeps what it passed out, through the iterations in which it is dead.
    if (alive || !hasRole(current, Role::Exit)) {
        alive_[position_] = alive;
        for (const auto [port, slot] : current.outputs) {
            slots_[slot] = alive ? outputAt(outputs, port) : Value();
        }
    }
    for (const auto [port, index] : current.fetches) {
        // A node that is run for its effect, such as a NoOp, can be fetched too.
        if (alive && (port != 0 || !outputs.empty()) && !outputAt(outputs, port).isDead()) {
            fetches_[index] = outputs[port];
        }
    }
    if (alive && !loops_.empty()) {
        loops_.back().continues |= hasRole(current, Role::NextIteration);
        if (hasRole(current, Role::Switch) && current.operands.size() == 2) {
            const bool loopCondition = graph_.nodes[node().inputs[1].node].op == "LoopCond";
            loops_.back().exited |= loopCondition && !outputs[0].isDead();
        }
    }
    ++position_;
    leaveOrRepeatLoops();
    enterLoops();
}

void Frame::enterLoops() {
    for (; nextLoop_ < schedule_.loops.size() && schedule_.loops[nextLoop_].begin == position_;
         ++nextLoop_) {
        const Loop& loop = schedule_.loops[nextLoop_];
        std::fill(alive_.begin() + loop.begin, alive_.begin() + loop.end, false);
        loops_.push_back({nextLoop_});
        scope_ = std::make_shared<Scope>(Scope{scope_, loop.name, 0});
    }
}

void Frame::leaveOrRepeatLoops() {
    while (!loops_.empty() && schedule_.loops[loops_.back().index].end == position_) {
        ActiveLoop& active = loops_.back();
        const Loop& loop = schedule_.loops[active.index];
        if (active.continues) {
            active = {active.index, active.iteration + 1};
            scope_ = std::make_shared<Scope>(Scope{scope_->parent, loop.name, active.iteration});
            position_ = loop.begin;
            nextLoop_ = active.index + 1;
            return;
        }
        for (const int slot : loop.releases) {
            slots_[slot] = {};
        }
        scope_ = scope_->parent;
        loops_.pop_back();
    }
}

} // namespace kernelscope
