#include "core/analysis/step_cost.h"

namespace kernelscope {

StepCost& StepCost::operator+=(const StepCost& other) {
    milliseconds += other.milliseconds;
    compileMilliseconds += other.compileMilliseconds;
    flops += other.flops;
    bytes += other.bytes;
    steps += other.steps;
    return *this;
}

StepCost costOf(const Step& step) {
    StepCost cost{step.milliseconds, step.compileMilliseconds, 0, 0, 1};
    for (const CallRecord& call : step.calls) {
        cost.flops += call.flops;
        for (const TensorRecord& output : call.outputs) {
            cost.bytes += call.placement == Placement::Alias ? 0 : output.spec.bytes();
        }
    }
    return cost;
}

} // namespace kernelscope
