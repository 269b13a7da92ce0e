#include "ui/charts/memory_panel.h"

#include "ui/charts/buffer_table.h"
#include "ui/session/run_controller.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"

#include <QLabel>
#include <QTreeView>

namespace kernelscope {
namespace {

QString formatAmount(double bytes) {
    return formatBytes(static_cast<int64_t>(bytes));
}

} // namespace

MemoryPanel::MemoryPanel(Session& session, QWidget* parent)
    : ChartPanel(session, StepChart::Style::Area,
                 "Step or run the model to see its buffers come and go.", parent),
      buffers_(new BufferTable(session, this)) {
    setTable(buffers_, {6, 8, 10, 0});
    const auto selectHolder = [this](const QModelIndex& index) {
        const BufferHistory::Entry& entry = buffers_->entryAt(index.row());
        const BufferHistory::Holder holder =
            entry.holders.empty() ? BufferHistory::Holder{entry.origin} : entry.holders.back();
        const Step& step = *session_.trace()[holder.step];
        session_.select({step.graph, step.node, holder.port});
    };
    connect(table_, &QTreeView::clicked, this, selectHolder);
    connect(table_, &QTreeView::activated, this, selectHolder);
    connect(&session, &Session::cachesChanged, this, &LazyPanel::invalidate);
}

void MemoryPanel::forgetRun() {
    buffers_->setEntries({});
    history_ = {};
    liveBytes_.clear();
    shownStep_.reset();
}

void MemoryPanel::showRun() {
    const Trace& trace = session_.trace();
    const std::vector<int>& listed = session_.controller().history().listed();
    history_.catchUp(trace);
    if (liveBytes_.size() < listed.size()) {
        for (size_t place = liveBytes_.size(); place < listed.size(); ++place) {
            liveBytes_.push_back(static_cast<double>(trace[listed[place]]->liveBytes));
        }
        chart_->setSeries({.amounts = liveBytes_, .format = formatAmount, .binary = true});
    }
    if (const int step = session_.position().step; std::exchange(shownStep_, step) != step) {
        buffers_->setEntries(history_.after(step));
    }
    showHeadline();
}

void MemoryPanel::showHeadline() {
    const StepPtr step = session_.currentStep();
    const auto peak = std::ranges::max_element(liveBytes_);
    const QStringList facts{"in " + formatCount(step ? step->liveBuffers : 0, "buffer"),
                            "weights " + formatBytes(session_.caches().weightBytes) + " more",
                            "most " + formatAmount(*peak) + ", after " +
                                QString("step %1").arg(peak - liveBytes_.begin() + 1)};
    headline_->setText(formatBytes(step ? step->liveBytes : 0) + " live");
    remark_->setText(facts.join(" · "));
}

} // namespace kernelscope
