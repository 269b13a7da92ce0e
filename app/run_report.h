#pragma once

#include "core/input/inputs.h"
#include "core/tensor/npz.h"

namespace kernelscope {

/// All that `run` tells.
struct RunReport {
    struct Finding {
        std::string node;
        std::string op;
        /// The call or loop iteration that it is in, if any.
        std::string scope;
        int64_t index = 0;
        Ints coordinates;
        std::string cause;
    };

    ModelPtr model;
    std::string backend;
    std::string renderer;
    std::vector<PreparedInput> inputs;
    std::vector<NamedTensor> outputs;
    /// Empty unless it was asked for.
    std::vector<NodeId> order;

    double loadMilliseconds = 0;
    /// The first run, then the repeats.
    std::vector<double> runMilliseconds;
    RunCounters counters;
    CacheCounters orderCache;
    CacheCounters programCache;
    Ledger buffers;

    bool searchedForNan = false;
    std::optional<Finding> finding;
};

void printAsJson(const RunReport& report);
void printAsTables(const RunReport& report);

} // namespace kernelscope
