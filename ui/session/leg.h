#pragma once

#include "core/analysis/explain.h"
#include "core/debug/run_history.h"
#include "core/debug/travel.h"

#include <atomic>

namespace kernelscope {

class Engine;
enum class BackendKind;

/// What the engine thread sends back after one leg of a journey through a run.
struct LegReport {
    struct Start {
        /// Null if the run could not be started.
        std::shared_ptr<RunHistory> history;
        std::vector<Feed> feeds;
        bool hitOrderCache = false;
    };

    std::optional<Start> start;
    /// Those that the GUI thread did not have.
    Trace steps;
    bool finished = true;
    Halt halt;
    /// A search for NaN came to its end, with or without a finding.
    bool searched = false;
    std::optional<Element> finding;
};

/// One turn of the engine thread at a run. Nothing here throws: a failure is in the report.
struct Leg {
    int runId = 0;
    int knownSteps = 0;
    /// If it is empty, a new run stays at its start.
    Goal goal;
    BreakpointSet breakpoints;
    double milliseconds = 0;

    LegReport start(Engine& engine, const RunSetup& setup, BackendKind backend) const;
    LegReport goOn(Engine& engine, int from) const;
    /// It takes as long as it must, unless it is paused.
    LegReport searchForNonFinite(Engine& engine, const std::atomic<bool>& paused) const;

private:
    LegReport take(Engine& engine, const std::function<void(LegReport&)>& work) const;
};

} // namespace kernelscope
