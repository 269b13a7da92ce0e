#pragma once

#include "core/run/backend.h"

#include <list>

namespace kernelscope {

/// The call that computed a buffer, as its output or in one of its passes.
struct Provenance {
    int step = 0;
    int call = 0;
};

/// The tensors of a recorded run. Computed ones are dropped, least recently used first, to stay
/// within a budget, and are computed again from their recorded calls when they are asked for.
class History {
public:
    History(Backend& backend, const Flags& flags, const Trace& trace);

    /// Keeps a value that no call made: an input, a weight or a backend's own table. Does nothing
    /// if the buffer is known.
    void keepSource(const Value& value);
    void keepComputed(const Value& value, const Provenance& provenance);

    Tensor tensor(const TensorRecord& record);
    /// Null for a source.
    const Provenance* provenanceOf(BufferId buffer) const;
    int64_t bytes() const { return bytes_; }

private:
    struct Entry {
        std::optional<Tensor> tensor;
        std::optional<Provenance> provenance;
        /// A source that is only on the device is not read until someone looks at it.
        Value onDevice;
        std::list<BufferId>::iterator recency;
    };
    using CallId = std::pair<int, int>;

    const CallRecord& callAt(CallId id) const { return trace_[id.first]->calls[id.second]; }
    void store(BufferId buffer, Tensor tensor);
    Tensor recompute(BufferId buffer);
    /// Each output of the call, and of its passes, by its recorded buffer.
    std::map<BufferId, Tensor> replay(CallId id, const std::map<BufferId, Tensor>& known);

    Backend& backend_;
    const Flags& flags_;
    const Trace& trace_;
    std::unordered_map<BufferId, Entry> entries_;
    /// The computed tensors in memory, most recently used first.
    std::list<BufferId> recent_;
    int64_t bytes_ = 0;
};

} // namespace kernelscope
