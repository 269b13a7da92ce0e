#pragma once

#include "core/compare/difference.h"
#include "core/run/run.h"

namespace kernelscope {

/// The ways in which the bench runs an op. The first is what the others are measured against.
enum class BenchVersion { Cpu, Packed, Unpacked, HalfPrecision, Edited };
constexpr size_t benchVersionCount = 5;

struct BenchResult {
    Tensor output;
    Difference difference;
    /// The best of a few runs, none of which compiles.
    double milliseconds = 0;
    /// Zero if the programs were cached.
    double compileMilliseconds = 0;
    /// One for each pass.
    std::vector<std::shared_ptr<const ShaderSource>> shaders;
};

/// Runs one version of a benchSetup() on the backend that it needs. Only the edited version uses
/// the setup's shaders. `reference` is the CPU's output, if there is one yet.
BenchResult runOnBench(RunSetup setup, BenchVersion version, Backend& backend,
                       const Tensor* reference);

} // namespace kernelscope
