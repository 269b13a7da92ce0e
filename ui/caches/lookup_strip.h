#pragma once

#include "core/plan/order_cache.h"

#include <QWidget>

namespace kernelscope {

/// "Hit", "Miss", "Evicted".
QString nameOf(OrderCacheEvent::Kind kind);

/// The order cache's latest events as a row of lettered chips, the newest on the right.
class LookupStrip : public QWidget {
public:
    LookupStrip();

    void setEvents(std::vector<OrderCacheEvent> events);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    std::span<const OrderCacheEvent> inView() const;

    std::vector<OrderCacheEvent> events_;
};

} // namespace kernelscope
