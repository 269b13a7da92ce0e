#include "core/analysis/buffer_history.h"

#include <algorithm>

namespace kernelscope {

void BufferHistory::catchUp(const Trace& trace) {
    for (; stepsSeen_ < trace.size(); ++stepsSeen_) {
        const Step& step = *trace[stepsSeen_];
        for (const BufferState& state : step.buffers) {
            const auto [place, isNew] = lifeOfBuffer_.try_emplace(state.buffer, lives_.size());
            if (isNew) {
                lives_.push_back({state.bytes});
            }
            lives_[place->second].counts.push_back({step.index, state.references});
        }
        for (int port = 0; port < std::ssize(step.outputs); ++port) {
            const auto place = lifeOfBuffer_.find(step.outputs[port].buffer);
            if (place != lifeOfBuffer_.end()) {
                lives_[place->second].holders.push_back({step.index, port});
            }
        }
    }
}

std::vector<BufferHistory::Entry> BufferHistory::after(int step, size_t holderLimit) const {
    std::vector<Entry> entries;
    for (int number = static_cast<int>(lives_.size()); number > 0; --number) {
        const Life& life = lives_[number - 1];
        const auto next = std::ranges::upper_bound(life.counts, step, {}, &Count::step);
        if (next == life.counts.begin()) {
            continue;
        }
        const Count& count = *std::prev(next);
        if (count.references == 0 && count.step < step) {
            continue;
        }
        Entry entry{number, life.bytes, count.references, life.counts.front().step};
        const std::span holders(life.holders.begin(),
                                std::ranges::upper_bound(life.holders, step, {}, &Holder::step));
        if (!holders.empty()) {
            const auto latest = holders.last(std::min(holders.size(), holderLimit));
            entry.holders.assign(latest.begin(), latest.end());
            entry.holders.front() = holders.front();
            entry.isOutput = holders.back().step == step;
        }
        entries.push_back(std::move(entry));
    }
    std::ranges::stable_partition(entries, [](const Entry& entry) { return entry.references > 0; });
    return entries;
}

} // namespace kernelscope
