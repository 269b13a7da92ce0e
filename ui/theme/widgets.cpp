#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QHelpEvent>
#include <QMenu>
#include <QPainter>
#include <QScrollArea>
#include <QStyle>
#include <QToolTip>
#include <QTreeView>

namespace kernelscope::theme {
namespace {

void styleLabel(QLabel* label, Role role, Font font) {
    label->setTextFormat(Qt::PlainText);
    label->setFont(theme::font(font));
    setRole(label, role);
}

void attachMenu(QToolButton* button) {
    button->setMenu(new QMenu(button));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setProperty("opensMenu", true);
}

} // namespace

QLabel* label(const QString& text, Role role, Font font) {
    auto* result = new QLabel;
    styleLabel(result, role, font);
    result->setText(text);
    return result;
}

void setRole(QLabel* label, Role role) {
    const QVariant value = static_cast<int>(role);
    if (label->property("role") == value) {
        return;
    }
    label->setProperty("role", value);
    if (label->testAttribute(Qt::WA_WState_Polished)) {
        label->style()->polish(label);
        label->update();
    }
}

QLabel* emptyState(const QString& text) {
    QLabel* result = label(text, Role::MutedText);
    result->setAlignment(Qt::AlignCenter);
    result->setWordWrap(true);
    result->setContentsMargins(2 * margin, margin, 2 * margin, margin);
    return result;
}

QString plainToolTip(const QString& text) {
    if (text.isEmpty()) {
        return text;
    }
    // Only a long text wraps, since Qt makes wrapped tooltips narrow.
    const char* spaces = text.size() > 120 ? "pre-wrap" : "pre";
    return QString("<p style='white-space:%1'>%2</p>").arg(spaces, text.toHtmlEscaped());
}

QString plainCaption(QString text) {
    return text.replace('&', "&&");
}

QHBoxLayout* toolRow() {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(margin, spacing, margin, spacing);
    row->setSpacing(spacing - 2);
    return row;
}

QToolButton* button(const QString& text, const QString& toolTip, const QString& iconName) {
    auto* result = new QToolButton;
    result->setText(text);
    result->setToolTip(plainToolTip(toolTip));
    result->setAccessibleName(text.isEmpty() ? toolTip : text);
    if (!iconName.isEmpty()) {
        result->setIcon(icon(iconName));
        result->setProperty("pictured", !text.isEmpty());
        result->setIconSize(text.isEmpty() ? QSize(16, 16) : iconBesideText);
        result->setToolButtonStyle(text.isEmpty() ? Qt::ToolButtonIconOnly
                                                  : Qt::ToolButtonTextBesideIcon);
    }
    return result;
}

QToolButton* menuButton(const QString& text, const QString& toolTip) {
    QToolButton* result = button(text, toolTip);
    attachMenu(result);
    return result;
}

QWidget* scrolling(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidget(content);
    return area;
}

QTreeView* listView() {
    auto* view = new QTreeView;
    view->setRootIsDecorated(false);
    view->setUniformRowHeights(true);
    view->setAllColumnsShowFocus(true);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setEditTriggers(QAbstractItemView::NoEditTriggers);
    view->setFrameShape(QFrame::NoFrame);
    view->header()->setSectionsMovable(false);
    return view;
}

ElidedLabel::ElidedLabel(Role role, Font font, Qt::TextElideMode mode) : mode_(mode) {
    styleLabel(this, role, font);
}

QSize ElidedLabel::minimumSizeHint() const {
    return {0, fontMetrics().height()};
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()),
                           this);
        return true;
    }
    return QLabel::event(event);
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QRect area = contentsRect();
    const bool fits = fontMetrics().horizontalAdvance(text()) <= area.width();
    painter.setPen(colour(static_cast<Role>(property("role").toInt())));
    painter.drawText(area, static_cast<int>(alignment()) | Qt::TextSingleLine,
                     fits ? text() : fontMetrics().elidedText(text(), mode_, area.width()));
}

DropDown::DropDown(const QStringList& choices, const QString& toolTip, QString prefix)
    : prefix_(std::move(prefix)) {
    setToolTip(plainToolTip(toolTip));
    setAccessibleName(toolTip);
    attachMenu(this);
    setChoices(choices);
    connect(menu(), &QMenu::triggered, this, [this](QAction* action) {
        setCurrentIndex(static_cast<int>(menu()->actions().indexOf(action)));
        emit chosen(current_);
    });
}

void DropDown::setChoices(const QStringList& choices) {
    menu()->clear();
    for (const QString& choice : choices) {
        menu()->addAction(plainCaption(choice))->setCheckable(true);
    }
    setCurrentIndex(choices.isEmpty() ? -1 : 0);
}

void DropDown::setCurrentIndex(int index) {
    current_ = index;
    const QList<QAction*> actions = menu()->actions();
    for (int other = 0; other < actions.size(); ++other) {
        actions[other]->setChecked(other == index);
    }
    const QAction* action = actions.value(index);
    setText(prefix_ + (action != nullptr ? action->text() : QString()));
}

} // namespace kernelscope::theme
