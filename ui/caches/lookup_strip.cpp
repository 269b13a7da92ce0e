#include "ui/caches/lookup_strip.h"

#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

namespace kernelscope {
namespace {

using theme::Role;

constexpr int chipSize = 21;
constexpr int chipPitch = chipSize + 3;

// In the order of OrderCacheEvent::Kind.
constexpr std::array kindNames{"Hit", "Miss", "Evicted"};
constexpr std::array kindFills{Role::SuccessFill, Role::WarningFill, Role::Hover};

} // namespace

QString nameOf(OrderCacheEvent::Kind kind) {
    return kindNames[static_cast<size_t>(kind)];
}

LookupStrip::LookupStrip() {
    setFixedHeight(chipSize);
    setAccessibleName("Order cache lookups");
}

void LookupStrip::setEvents(std::vector<OrderCacheEvent> events) {
    events_ = std::move(events);
    update();
}

std::span<const OrderCacheEvent> LookupStrip::inView() const {
    return std::span(events_).last(std::min<size_t>(events_.size(), width() / chipPitch));
}

bool LookupStrip::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const size_t index = help->x() / chipPitch;
    if (index < inView().size()) {
        const OrderCacheEvent& lookup = inView()[index];
        const QString text = QString("%1: %2\n%3")
                                 .arg(nameOf(lookup.kind), toQString(lookup.entry.fetches),
                                      formatSentence(lookup.reason));
        QToolTip::showText(help->globalPos(), theme::plainToolTip(text.trimmed()), this);
    }
    return true;
}

void LookupStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme::font(theme::Font::Small));
    QRect chip(0, 0, chipSize, chipSize);
    for (const OrderCacheEvent& lookup : inView()) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme::colour(kindFills[static_cast<size_t>(lookup.kind)]));
        painter.drawRoundedRect(chip, 4, 4);
        painter.setPen(theme::colour(Role::Text));
        painter.drawText(chip, Qt::AlignCenter, nameOf(lookup.kind).left(1));
        chip.translate(chipPitch, 0);
    }
}

} // namespace kernelscope
