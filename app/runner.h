#pragma once

#include "app/engine_options.h"
#include "app/run_report.h"
#include "app/terminal.h"

namespace kernelscope {

/// Runs a model as often as asked, and gathers the report.
class Runner {
public:
    /// Opens the model and prepares its inputs.
    Runner(const QCommandLineParser& arguments, const std::string& modelPath);

    RunReport run();

private:
    void runOnce(Backend& backend, OrderCache& orders, bool isLast);
    Run::Recording recordingOfLastRun() const;
    void searchForNan(Run& run);
    void finish(Run& run);
    void showProgress(const Run& run);

    const QCommandLineParser& arguments_;
    EngineChoices engine_;
    int64_t repeats_;
    RunSetup setup_;
    std::vector<std::string> fetchNames_;
    RunReport report_;
    Progress progress_;
};

} // namespace kernelscope
