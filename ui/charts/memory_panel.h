#pragma once

#include "core/analysis/buffer_history.h"
#include "ui/charts/chart_panel.h"

namespace kernelscope {

class BufferTable;

/// The bytes that are live after each step, and the buffers at the position.
class MemoryPanel : public ChartPanel {
    Q_OBJECT

public:
    explicit MemoryPanel(Session& session, QWidget* parent = nullptr);

private:
    void forgetRun() override;
    void showRun() override;
    void showHeadline();

    BufferTable* buffers_;
    BufferHistory history_;
    /// For each listed step.
    std::vector<double> liveBytes_;
    /// The step that the table was filled for.
    std::optional<int> shownStep_;
};

} // namespace kernelscope
