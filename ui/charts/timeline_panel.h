#pragma once

#include "ui/charts/chart_panel.h"

namespace kernelscope {

class StepTable;

/// The time, FLOPs and bytes of each step, as a scrubber and as a table.
class TimelinePanel : public ChartPanel {
    Q_OBJECT

public:
    explicit TimelinePanel(Session& session, QWidget* parent = nullptr);

private:
    void forgetRun() override;
    void showRun() override;
    void plot();

    StepTable* steps_;
    /// The column of the table that the chart shows.
    int plotted_;
    int shownStep_ = -1;
};

} // namespace kernelscope
