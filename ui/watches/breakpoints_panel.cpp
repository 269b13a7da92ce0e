#include "ui/watches/breakpoints_panel.h"

#include "ui/session/session.h"
#include "ui/session/settings.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"
#include "ui/watches/breakpoint_dialog.h"

#include <QBoxLayout>
#include <QShortcut>
#include <QTreeWidget>

namespace kernelscope {

BreakpointsPanel::BreakpointsPanel(Session& session)
    : session_(session), list_(new QTreeWidget),
      empty_(theme::emptyState("Press F9 to break on the selected node, or add a breakpoint on an "
                               "op, a loop iteration or a condition.")),
      change_(theme::button("Change…", "Change the chosen breakpoint")),
      remove_(theme::button("Remove", "Remove the chosen breakpoint (Delete)")) {
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setTextElideMode(Qt::ElideMiddle);
    QToolButton* add = theme::button("Add…", "Add a breakpoint (Shift+F9)", "add");
    QHBoxLayout* tools = theme::toolRow();
    tools->addWidget(add);
    tools->addWidget(change_);
    tools->addWidget(remove_);
    tools->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(tools);
    column->addWidget(list_, 1);
    column->addWidget(empty_, 1);

    const auto changeCurrent = [this] {
        editBreakpoint(session_, list_->currentIndex().row(), this);
    };
    connect(add, &QToolButton::clicked, this, [this] { editBreakpoint(session_, {}, this); });
    connect(change_, &QToolButton::clicked, this, changeCurrent);
    connect(list_, &QTreeWidget::activated, this, changeCurrent);
    connect(remove_, &QToolButton::clicked, this, &BreakpointsPanel::removeCurrent);
    new QShortcut(QKeySequence::Delete, list_, this, &BreakpointsPanel::removeCurrent,
                  Qt::WidgetShortcut);
    connect(list_, &QTreeWidget::currentItemChanged, this, &BreakpointsPanel::enableButtons);
    connect(list_, &QTreeWidget::itemChanged, this, [this](QTreeWidgetItem* item) {
        list_->setCurrentItem(item);
        std::vector<Breakpoint> breakpoints = session_.settings().project().breakpoints;
        breakpoints[list_->indexOfTopLevelItem(item)].enabled = item->checkState(0) == Qt::Checked;
        session_.settings().setBreakpoints(std::move(breakpoints));
    });
    connect(&session, &Session::breakpointsChanged, this, &BreakpointsPanel::refresh);
    refresh();
}

void BreakpointsPanel::refresh() {
    const std::vector<Breakpoint>& breakpoints = session_.settings().project().breakpoints;
    const int count = static_cast<int>(breakpoints.size());
    const QSignalBlocker blocker(list_);
    while (list_->topLevelItemCount() > count) {
        delete list_->takeTopLevelItem(count);
    }
    for (int row = 0; row < count; ++row) {
        const Breakpoint& breakpoint = breakpoints[row];
        QTreeWidgetItem* item = row < list_->topLevelItemCount() ? list_->topLevelItem(row)
                                                                 : new QTreeWidgetItem(list_);
        const bool lost =
            breakpoint.node && !findNode(*session_.model(), *breakpoint.node).isValid();
        item->setText(0, toQString(toString(breakpoint)) + (lost ? " (not in this model)" : ""));
        item->setToolTip(0, theme::plainToolTip(item->text(0)));
        item->setCheckState(0, breakpoint.enabled ? Qt::Checked : Qt::Unchecked);
    }
    list_->setVisible(count > 0);
    empty_->setVisible(count == 0);
    enableButtons();
}

void BreakpointsPanel::enableButtons() {
    change_->setEnabled(list_->currentIndex().isValid());
    remove_->setEnabled(list_->currentIndex().isValid());
}

void BreakpointsPanel::removeCurrent() {
    if (list_->currentIndex().isValid()) {
        std::vector<Breakpoint> breakpoints = session_.settings().project().breakpoints;
        breakpoints.erase(breakpoints.begin() + list_->currentIndex().row());
        session_.settings().setBreakpoints(std::move(breakpoints));
    }
}

} // namespace kernelscope
