#include "ui/session/leg.h"

#include "core/analysis/non_finite.h"
#include "ui/session/engine.h"

#include <cmath>

namespace kernelscope {

LegReport Leg::start(Engine& engine, const RunSetup& setup, BackendKind backend) const {
    return take(engine, [&](LegReport& report) {
        report.start = {.feeds = setup.feeds};
        Run& run = engine.start(runId, setup, backend);
        report.start->history = std::make_shared<RunHistory>(setup.model, run.plan());
        report.start->hitOrderCache = run.hitOrderCache();
        if (goal) {
            report.halt = travel(run, -1, goal, breakpoints, milliseconds);
        }
    });
}

LegReport Leg::goOn(Engine& engine, int from) const {
    return take(engine, [&](LegReport& report) {
        report.halt = travel(engine.existingRun(runId), from, goal, breakpoints, milliseconds);
    });
}

LegReport Leg::searchForNonFinite(Engine& engine, const std::atomic<bool>& paused) const {
    return take(engine, [&](LegReport& report) {
        Run& run = engine.existingRun(runId);
        if (const auto found = findFirstNonFinite(run, [&] { return paused.load(); })) {
            report.halt = {Halt::Reason::Arrived, found->step, found->cause};
            report.finding = found->element;
        } else if (paused) {
            report.halt.step = static_cast<int>(run.trace().size()) - 1;
        } else {
            report.halt = travel(run, -1, goal, {}, INFINITY);
        }
        report.searched = report.finding || report.halt.reason == Halt::Reason::Finished;
    });
}

LegReport Leg::take(Engine& engine, const std::function<void(LegReport&)>& work) const {
    LegReport report;
    std::optional<Error> error;
    try {
        work(report);
    } catch (...) {
        error = currentError();
    }
    if (const Run* run = engine.run(runId)) {
        report.steps.assign(run->trace().begin() + knownSteps, run->trace().end());
        report.finished = run->finished();
    }
    if (error) {
        const int last = knownSteps + static_cast<int>(report.steps.size()) - 1;
        report.halt = {Halt::Reason::Failed, last, {}, error};
    }
    if (report.halt.error && report.halt.error->kind() == Error::Kind::Machine) {
        report.finished = true;
        engine.distrustBackend();
    }
    return report;
}

} // namespace kernelscope
