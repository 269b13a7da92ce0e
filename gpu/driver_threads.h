#pragma once

#include <set>

namespace kernelscope::gpu {

/// llvmpipe computes on threads that sleep between dispatches. Linux, in a virtual machine above
/// all, tends to wake them all on one core, which halves the speed on two. Made before a context,
/// this finds the threads that the driver then starts, and can give each a core of its own.
class DriverThreads {
public:
    DriverThreads();

    /// Does nothing unless there is exactly one such thread for each core that we may use.
    void spreadOverCores() const;

private:
    std::set<int> earlier_;
};

} // namespace kernelscope::gpu
