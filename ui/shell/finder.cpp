#include "ui/shell/finder.h"

#include "core/debug/names.h"
#include "ui/graph/card.h"
#include "ui/session/requests.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/table_model.h"
#include "ui/theme/widgets.h"

#include <QApplication>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QTreeView>

namespace kernelscope {
namespace {

constexpr size_t mostListed = 1000;
constexpr int mostInView = 12;
constexpr int popupWidth = 520;

} // namespace

Finder::Finder(Session& session, QWidget* window)
    : session_(session), popup_(new QFrame(window)), list_(theme::listView()),
      table_(new TableModel({"Node", "Op"}, this)),
      summary_(theme::label({}, theme::Role::MutedText, theme::Font::Small)) {
    setPlaceholderText("Find a node…");
    setAccessibleName("Find a node");
    setToolTip("Find by name, op or regular expression (Ctrl+F)");
    addAction(theme::icon("find", theme::Role::MutedText), LeadingPosition);
    setMinimumWidth(130);
    setMaximumWidth(230);

    list_->setModel(table_);
    list_->setHeaderHidden(true);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setTextElideMode(Qt::ElideLeft);
    list_->setColumnWidth(0, popupWidth * 7 / 10);
    summary_->setContentsMargins(7, 3, 7, 3);
    popup_->setObjectName("popup");
    auto* column = new QVBoxLayout(popup_);
    column->setContentsMargins(4, 4, 4, 4);
    column->setSpacing(0);
    column->addWidget(list_);
    column->addWidget(summary_);
    popup_->hide();
    // A click on the list leaves the focus in the field, and so the list in view.
    popup_->setFocusPolicy(Qt::ClickFocus);
    popup_->setFocusProxy(this);

    connect(this, &QLineEdit::textChanged, this, &Finder::search);
    connect(list_, &QTreeView::clicked, this, [this](const QModelIndex& at) { choose(at.row()); });
    connect(&session, &Session::modelChanged, this, &QLineEdit::clear);
}

void Finder::begin() {
    setFocus(Qt::ShortcutFocusReason);
    selectAll();
    search();
}

void Finder::search() {
    chooseFirst_ = false;
    if (text().trimmed().isEmpty() || !session_.model()) {
        session_.cancel(this, "search");
        found_.clear();
        popup_->hide();
        return;
    }
    session_.inBackground(
        this, "search",
        [model = session_.model(), wanted = text().trimmed().toStdString()] {
            return searchNodes(*model, wanted);
        },
        [this](std::vector<NodeRef> found) { showResults(std::move(found)); });
}

void Finder::showResults(std::vector<NodeRef> found) {
    QString summary = found.empty() ? "No name or op matches, as text or as a regular expression"
                                    : formatCount(std::ssize(found), "node");
    if (found.size() > mostListed) {
        found.resize(mostListed);
        summary += "; the first " + formatCount(mostListed) + " are listed";
    }
    summary_->setText(summary);
    found_ = std::move(found);
    const int count = static_cast<int>(found_.size());
    table_->setRows(
        count, [model = session_.model(), nodes = found_](int row, int column, int role) {
            if (role == Qt::DisplayRole) {
                return QVariant(column == 0 ? toQString(toString(nameOf(*model, nodes[row])))
                                            : opTitle(nodeAt(*model, nodes[row])));
            }
            const bool muted = role == Qt::ForegroundRole && column == 1;
            return muted ? QVariant(theme::colour(theme::Role::MutedText)) : QVariant();
        });
    list_->setCurrentIndex(table_->index(0, 0));
    list_->setVisible(count > 0);
    list_->ensurePolished();
    list_->setFixedHeight(std::min(count, mostInView) * std::max(0, list_->sizeHintForRow(0)));

    popup_->layout()->activate();
    popup_->resize(popupWidth, popup_->sizeHint().height());
    popup_->move(mapTo(popup_->parentWidget(), QPoint(width() - popupWidth, height() + 4)));
    popup_->setVisible(hasFocus());
    popup_->raise();
    if (std::exchange(chooseFirst_, false)) {
        choose(0);
    }
}

void Finder::choose(int row) {
    if (row >= 0 && row < std::ssize(found_)) {
        popup_->hide();
        session_.select({found_[row].graph, found_[row].node});
    }
}

void Finder::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Up:
    case Qt::Key_Down:
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
        popup_->setVisible(!found_.empty());
        QApplication::sendEvent(list_, event);
        event->accept();
        break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        chooseFirst_ = session_.requests().isWaiting(this, "search");
        choose(chooseFirst_ ? -1 : list_->currentIndex().row());
        break;
    case Qt::Key_Escape:
        clear();
        clearFocus();
        break;
    default:
        QLineEdit::keyPressEvent(event);
    }
}

void Finder::focusOutEvent(QFocusEvent* event) {
    popup_->hide();
    QLineEdit::focusOutEvent(event);
}

} // namespace kernelscope
