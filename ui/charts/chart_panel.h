#pragma once

#include "ui/charts/step_chart.h"
#include "ui/theme/lazy_panel.h"

class QAbstractItemModel;
class QHBoxLayout;
class QLabel;
class QStackedLayout;
class QTreeView;

namespace kernelscope {

/// The frame that Timeline and Memory share: a headline over a chart, and a table beside them.
class ChartPanel : public LazyPanel {
    Q_OBJECT

protected:
    ChartPanel(Session& session, StepChart::Style style, const QString& emptyText, QWidget* parent);

    /// `widths` are in characters; the column with none takes the room that is left.
    void setTable(QAbstractItemModel* model, const std::vector<int>& widths);

    /// The run has been replaced. This is called even while the panel is hidden.
    virtual void forgetRun() = 0;
    virtual void showRun() = 0;

    Session& session_;
    QHBoxLayout* toolRow_;
    QLabel* headline_;
    QLabel* remark_;
    StepChart* chart_;
    QTreeView* table_;

private:
    void refresh() final;

    QStackedLayout* pages_;
};

} // namespace kernelscope
