#pragma once

#include "core/debug/names.h"
#include "core/run/run.h"

namespace kernelscope {

/// Pauses a run just after a step that meets everything given here.
struct Breakpoint {
    enum class Condition { Always, NonFinite, OutsideRange, AllZeros };

    std::optional<NodeName> node;
    /// An op, such as "Conv2D", or a kind of op, such as "Convolution"; empty for any.
    std::string op;
    /// Of any loop around the step, counted from 0. Given alone, it pauses once, as the iteration
    /// begins.
    std::optional<int64_t> iteration;
    /// On any of the step's outputs.
    Condition condition = Condition::Always;
    double low = 0;
    double high = 1;
    bool enabled = true;

    bool operator==(const Breakpoint&) const = default;
};

/// "any Conv2D, iteration 3, NaN or infinity".
std::string toString(const Breakpoint& breakpoint);

/// The enabled breakpoints whose nodes a model has.
class BreakpointSet {
public:
    BreakpointSet() = default;
    BreakpointSet(const Model& model, const std::vector<Breakpoint>& breakpoints);

    /// The first one that a recorded step meets, or null. Conditions read the step's tensors.
    const Breakpoint* hit(Run& run, const Step& step) const;

private:
    std::vector<std::pair<Breakpoint, NodeRef>> breakpoints_;
};

} // namespace kernelscope
