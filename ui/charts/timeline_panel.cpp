#include "ui/charts/timeline_panel.h"

#include "ui/charts/step_table.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QTreeView>

namespace kernelscope {

TimelinePanel::TimelinePanel(Session& session, QWidget* parent)
    : ChartPanel(session, StepChart::Style::Bars,
                 "Step or run the model to see what each node costs.", parent),
      steps_(new StepTable(session, this)), plotted_(StepTable::Time) {
    auto* measure = new theme::DropDown({"Time", "Compilation", "FLOPs", "Bytes written"},
                                        "What the bars show");
    toolRow_->addWidget(measure);
    connect(measure, &theme::DropDown::chosen, this, [this](int index) {
        plotted_ = StepTable::Time + index;
        plot();
    });

    setTable(steps_, {6, 0, 12, 7, 9, 8, 7});
    table_->sortByColumn(StepTable::Place, Qt::AscendingOrder);
    table_->setSortingEnabled(true);
    // The headings have an arrow of their own, which keeps clear of text on the right.
    table_->header()->setSortIndicatorShown(false);
    // The amber row is where the run is, and a click takes the run there.
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    const auto goToRow = [this](const QModelIndex& index) {
        session_.goTo({steps_->stepAt(index.row()).index});
    };
    connect(table_, &QTreeView::clicked, this, goToRow);
    connect(table_, &QTreeView::activated, this, goToRow);
}

void TimelinePanel::forgetRun() {
    steps_->clear();
    shownStep_ = -1;
}

void TimelinePanel::showRun() {
    if (steps_->catchUp()) {
        plot();
    }
    if (std::exchange(shownStep_, session_.position().step) != session_.position().step) {
        table_->setCurrentIndex(steps_->index(steps_->currentRow(), 0));
        table_->viewport()->update();
    }
}

void TimelinePanel::plot() {
    StepChart::Series series{
        .format = [column = plotted_](double amount) { return StepTable::format(amount, column); },
        .binary = plotted_ == StepTable::Bytes};
    for (const StepCost& cost : steps_->costs()) {
        if (cost.compileMilliseconds > 0 && plotted_ == StepTable::Time) {
            series.marks.push_back(static_cast<int>(series.amounts.size()));
        }
        series.amounts.push_back(StepTable::amountOf(cost, plotted_));
    }
    chart_->setSeries(std::move(series));

    const StepCost& total = steps_->total();
    QStringList facts{"in " + formatCount(total.steps, "step"),
                      formatMagnitude(static_cast<double>(total.flops)) + " FLOPs",
                      formatBytes(total.bytes) + " written"};
    if (total.compileMilliseconds > 0) {
        facts.insert(1, "◆ " + formatTime(total.compileMilliseconds) + " more compiling");
    }
    headline_->setText(formatTime(total.milliseconds));
    remark_->setText(facts.join(" · "));
}

} // namespace kernelscope
