#pragma once

#include "core/run/trace.h"

#include <unordered_map>

namespace kernelscope {

/// The life of each buffer of a run, for asking what memory held after any step.
class BufferHistory {
public:
    /// An output of a step.
    struct Holder {
        int step = 0;
        int port = 0;
    };

    struct Entry {
        /// From 1, in the order in which the run made them.
        int number = 0;
        int64_t bytes = 0;
        /// Zero if this very step freed it.
        int references = 0;
        /// The step that made it.
        int origin = 0;
        /// The tensors that have been in it so far. With none, it held a step's working values.
        std::vector<Holder> holders;
        /// It is an output of the step asked about.
        bool isOutput = false;
    };

    /// Takes in the steps that the trace has gained.
    void catchUp(const Trace& trace);

    /// The buffers that are live after a step, newest first, then those that it freed. Of a
    /// buffer's holders, the first and the latest are given, `holderLimit` in all.
    std::vector<Entry> after(int step, size_t holderLimit = 8) const;

private:
    struct Count {
        int step = 0;
        int references = 0;
    };
    struct Life {
        int64_t bytes = 0;
        std::vector<Count> counts;
        std::vector<Holder> holders;
    };

    std::vector<Life> lives_;
    std::unordered_map<BufferId, size_t> lifeOfBuffer_;
    size_t stepsSeen_ = 0;
};

} // namespace kernelscope
