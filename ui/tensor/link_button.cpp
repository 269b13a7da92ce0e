#include "ui/tensor/link_button.h"

#include <QPainter>

namespace kernelscope {

LinkButton::LinkButton(theme::Role role, theme::Font font, QWidget* parent)
    : QAbstractButton(parent), role_(role) {
    setFont(theme::font(font));
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setAttribute(Qt::WA_Hover);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void LinkButton::setCaption(const QString& caption) {
    caption_ = caption;
    setAccessibleName(caption);
    updateGeometry();
    update();
}

QSize LinkButton::sizeHint() const {
    return {fontMetrics().horizontalAdvance(caption_) + 2, fontMetrics().height() + 2};
}

QSize LinkButton::minimumSizeHint() const {
    return sizeHint().boundedTo({24, 100});
}

void LinkButton::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const bool active = underMouse() || hasFocus();
    QFont face = font();
    face.setUnderline(active);
    painter.setFont(face);
    painter.setPen(theme::colour(active ? theme::Role::Link : role_));
    painter.drawText(
        rect(), Qt::AlignLeft | Qt::AlignVCenter | Qt::TextSingleLine,
        fontMetrics().elidedText(caption_, caption_.contains('/') ? Qt::ElideLeft : Qt::ElideMiddle,
                                 width()));
}

} // namespace kernelscope
