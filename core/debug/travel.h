#pragma once

#include "core/debug/breakpoints.h"
#include "core/debug/stepping.h"

namespace kernelscope {

/// Where a stretch of going forward ended, and why.
struct Halt {
    enum class Reason {
        Underway, ///< Its time was up.
        Arrived,
        Breakpoint,
        Finished,
        Failed,
    };

    Reason reason = Reason::Arrived;
    int step = -1;
    /// The breakpoint that was hit, or the finding.
    std::string detail;
    std::optional<Error> error;
};

/// Goes forward from a step, through those recorded and then by running more, for about as long
/// as it is given. A failure is returned rather than thrown.
Halt travel(Run& run, int from, const Goal& goal, const BreakpointSet& breakpoints,
            double milliseconds);

} // namespace kernelscope
