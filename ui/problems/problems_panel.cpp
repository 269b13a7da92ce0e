#include "ui/problems/problems_panel.h"

#include "core/support/files.h"
#include "ui/session/document.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/table_model.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QTreeView>

namespace kernelscope {
namespace {

QVariant cellOf(const Problem& problem, int column, int role) {
    const Error& error = problem.error;
    if (role == Qt::DisplayRole && column == 0) {
        const std::string place = error.node().empty() ? fileName(error.file()) : error.node();
        return place.empty() ? "The model" : toQString(place);
    }
    if (role == Qt::DisplayRole) {
        return formatSentence(error.cause());
    }
    if (role == Qt::ToolTipRole) {
        return theme::plainToolTip(toQString(error.what()));
    }
    if (role == Qt::DecorationRole && column == 0) {
        return theme::icon("error", theme::Role::Error);
    }
    const bool isLink = role == Qt::ForegroundRole && column == 0 && problem.node != noNode;
    return isLink ? theme::colour(theme::Role::Link) : QVariant();
}

} // namespace

ProblemsPanel::ProblemsPanel(Session& session)
    : session_(session), table_(new TableModel({"Where", "What is wrong"}, this)),
      list_(theme::listView()), empty_(theme::emptyState({})) {
    list_->setModel(table_);
    list_->setColumnWidth(0, 300);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(5, 0, 0, 0);
    column->addWidget(list_);
    column->addWidget(empty_);

    const auto showNode = [this](const QModelIndex& index) {
        if (index.isValid() && index.row() < std::ssize(session_.problems())) {
            const Problem& problem = session_.problems()[index.row()];
            if (problem.node != noNode) {
                session_.select({problem.graph, problem.node});
            }
        }
    };
    connect(list_, &QTreeView::clicked, this, showNode);
    connect(list_, &QTreeView::activated, this, showNode);
    connect(&session, &Session::modelChanged, this, &ProblemsPanel::refresh);
    connect(&session, &Session::problemsChanged, this, [this] {
        const bool areFirst = table_->rowCount() == 0 && !session_.problems().empty();
        refresh();
        if (areFirst) {
            emit session_.panelRequested("Problems");
        }
    });
}

void ProblemsPanel::refresh() {
    const int count = static_cast<int>(session_.problems().size());
    table_->setRows(count, [this](int row, int column, int role) {
        const std::vector<Problem>& problems = session_.problems();
        return row < std::ssize(problems) ? cellOf(problems[row], column, role) : QVariant();
    });
    setWindowTitle(count > 0 ? QString("Problems (%1)").arg(formatCount(count)) : "Problems");
    list_->setVisible(count > 0);
    empty_->setVisible(count == 0);
    empty_->setText(
        session_.document().isChecking()
            ? "Checking the model…"
            : "Nothing is wrong with this model. Damaged weights, dangling edges, "
              "cycles, unsupported ops and shapes that do not fit would be listed here.");
}

} // namespace kernelscope
