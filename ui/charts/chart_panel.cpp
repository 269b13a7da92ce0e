#include "ui/charts/chart_panel.h"

#include "ui/session/run_controller.h"
#include "ui/session/session.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QPainter>
#include <QSplitter>
#include <QStackedLayout>
#include <QStyledItemDelegate>
#include <QTreeView>

namespace kernelscope {
namespace {

/// Paints a row's background, which a style sheet would leave out, and keeps the end of a name.
class RowDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        painter->fillRect(option.rect, index.data(Qt::BackgroundRole).value<QBrush>());
        QStyleOptionViewItem cell = option;
        cell.textElideMode = index.data().toString().contains('/') ? Qt::ElideLeft : Qt::ElideRight;
        QStyledItemDelegate::paint(painter, cell, index);
    }
};

} // namespace

ChartPanel::ChartPanel(Session& session, StepChart::Style style, const QString& emptyText,
                       QWidget* parent)
    : LazyPanel(parent), session_(session), toolRow_(theme::toolRow()),
      headline_(theme::label({}, theme::Role::Text, theme::Font::Strong)),
      remark_(new theme::ElidedLabel(theme::Role::MutedText, theme::Font::Body, Qt::ElideRight)),
      chart_(new StepChart(session, style)), table_(theme::listView()),
      pages_(new QStackedLayout(this)) {
    toolRow_->addWidget(headline_);
    toolRow_->addWidget(remark_, 1);
    auto* left = new QWidget;
    auto* column = new QVBoxLayout(left);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(toolRow_);
    column->addWidget(chart_, 1);
    table_->setItemDelegate(new RowDelegate(this));

    auto* splitter = new QSplitter;
    splitter->addWidget(left);
    splitter->addWidget(table_);
    splitter->setChildrenCollapsible(false);
    splitter->setSizes({5000, 5000});
    pages_->addWidget(theme::emptyState(emptyText));
    pages_->addWidget(splitter);

    for (const auto signal : {&Session::modelChanged, &Session::runStarted}) {
        connect(&session, signal, this, [this] {
            forgetRun();
            invalidate();
        });
    }
    connect(&session, &Session::stepsAdded, this, &LazyPanel::invalidate);
    connect(&session, &Session::positionChanged, this, &LazyPanel::invalidate);
}

void ChartPanel::setTable(QAbstractItemModel* model, const std::vector<int>& widths) {
    table_->setModel(model);
    QHeaderView* header = table_->header();
    header->setStretchLastSection(false);
    for (int column = 0; column < std::ssize(widths); ++column) {
        header->resizeSection(column, widths[column] * fontMetrics().horizontalAdvance('0') + 16);
        if (widths[column] == 0) {
            header->setSectionResizeMode(column, QHeaderView::Stretch);
        }
    }
}

void ChartPanel::refresh() {
    const bool hasSteps = !session_.controller().history().listed().empty();
    pages_->setCurrentIndex(hasSteps ? 1 : 0);
    if (hasSteps) {
        showRun();
        chart_->showPosition();
    }
}

} // namespace kernelscope
