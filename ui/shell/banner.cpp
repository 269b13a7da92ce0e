#include "ui/shell/banner.h"

#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QStyle>

namespace kernelscope {

Banner::Banner(const QString& name)
    : icon_(new QLabel), text_(theme::label()), buttons_(new QHBoxLayout) {
    setObjectName(name);
    text_->setObjectName("message");
    text_->setWordWrap(true);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    text_->setMinimumWidth(100);
    QToolButton* close = theme::button({}, "Dismiss", "close");
    close->setProperty("quiet", true);
    connect(close, &QToolButton::clicked, this, &QWidget::hide);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(theme::margin, 5, theme::spacing, 5);
    row->setSpacing(theme::spacing);
    row->addWidget(icon_);
    row->addWidget(text_, 1);
    row->addLayout(buttons_);
    row->addWidget(close);
    hide();
}

void Banner::say(Tone tone, const QString& text) {
    const bool severe = tone == Tone::Error;
    setProperty("banner", severe ? "error" : "information");
    style()->polish(this);
    const QIcon icon = severe ? theme::icon("error", theme::Role::Error)
                              : theme::icon("info", theme::Role::Selection);
    icon_->setPixmap(icon.pixmap(QSize(16, 16), devicePixelRatioF()));
    constexpr int longestText = 700;
    text_->setText(text.size() > longestText ? text.left(longestText) + "…" : text);
    while (const QLayoutItem* item = buttons_->takeAt(0)) {
        item->widget()->hide();
        item->widget()->deleteLater();
        delete item;
    }
    show();
    update();
}

void Banner::addButton(const QString& text, const std::function<void()>& action) {
    QToolButton* button = theme::button(theme::plainCaption(text), {});
    connect(button, &QToolButton::clicked, this, action);
    buttons_->addWidget(button);
}

} // namespace kernelscope
