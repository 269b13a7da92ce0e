#pragma once

#include "core/kernels/footprint.h"
#include "core/run/run.h"

namespace kernelscope {

inline bool isRoutine(const CallRecord& call) {
    return std::holds_alternative<kernel::Routine>(call.kernel);
}

/// The footprints of a recorded call that is not a Routine.
inline kernel::Footprints footprintsOf(Run& run, const CallRecord& call) {
    std::vector<TensorSpec> specs(call.inputs.size());
    std::ranges::transform(call.inputs, specs.begin(), &TensorRecord::spec);
    return {call.kernel, specs, [&](int input) { return run.tensor(call.inputs[input]); }};
}

} // namespace kernelscope
