#include "core/bench/bench_run.h"

#include "core/support/stopwatch.h"

#include <algorithm>

namespace kernelscope {
namespace {

constexpr int mostRepeats = 5;
constexpr double patienceMilliseconds = 60;

} // namespace

BenchResult runOnBench(RunSetup setup, BenchVersion version, Backend& backend,
                       const Tensor* reference) {
    setup.flags.set(Flag::Pack, version == BenchVersion::Unpacked ? 0 : 1);
    setup.flags.set(Flag::ForceHalfFloats, version == BenchVersion::HalfPrecision ? 1 : 0);
    if (version != BenchVersion::Edited) {
        setup.shaders.clear();
    }
    OrderCache orders(1);
    const auto runOnce = [&] {
        Run run(setup, backend, orders, Run::Recording::Steps);
        const Tensor output = run.complete().front().value;
        return std::pair(output, run.trace().back());
    };

    // The first run compiles the programs and lays out the weights, so it is not the one timed.
    const auto [output, first] = runOnce();
    BenchResult result{.output = output,
                       .milliseconds = first->milliseconds,
                       .compileMilliseconds = first->compileMilliseconds};
    const Stopwatch stopwatch;
    StepPtr step;
    for (int repeat = 0;
         !step || (repeat < mostRepeats && stopwatch.milliseconds() < patienceMilliseconds);
         ++repeat) {
        step = runOnce().second;
        result.milliseconds = std::min(result.milliseconds, step->milliseconds);
    }
    for (const CallRecord& call : step->calls) {
        for (const PassRecord& pass : call.passes) {
            result.shaders.push_back(pass.shader);
        }
    }
    if (reference != nullptr) {
        result.difference = differenceOf(*reference, result.output);
    }
    return result;
}

} // namespace kernelscope
