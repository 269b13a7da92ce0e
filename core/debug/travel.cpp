#include "core/debug/travel.h"

#include "core/support/stopwatch.h"

namespace kernelscope {
namespace {

using Reason = Halt::Reason;

/// The last listed step, or the very last in a run of nothing but constants.
int endOf(const Run& run) {
    const Trace& trace = run.trace();
    const auto last = std::find_if(trace.rbegin(), trace.rend(), [&](const StepPtr& step) {
        return isListed(*run.setup().model, *step);
    });
    return last != trace.rend() ? (*last)->index : static_cast<int>(trace.size()) - 1;
}

} // namespace

Halt travel(Run& run, int from, const Goal& goal, const BreakpointSet& breakpoints,
            double milliseconds) {
    const Stopwatch stopwatch;
    const Trace& trace = run.trace();
    try {
        for (int index = from + 1; index < std::ssize(trace) || !run.finished(); ++index) {
            if (index == std::ssize(trace)) {
                run.step();
            }
            const Step& step = *trace.at(index);
            if (step.error) {
                return {Reason::Failed, index, {}, step.error};
            }
            if (const Breakpoint* breakpoint = breakpoints.hit(run, step)) {
                return {Reason::Breakpoint, index, toString(*breakpoint)};
            }
            if (goal(trace, index)) {
                return {Reason::Arrived, index};
            }
            if (stopwatch.milliseconds() >= milliseconds && isStop(*run.setup().model, step)) {
                return {Reason::Underway, index};
            }
        }
    } catch (...) {
        return {Reason::Failed, endOf(run), {}, currentError()};
    }
    return {Reason::Finished, endOf(run)};
}

} // namespace kernelscope
