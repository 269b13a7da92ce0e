#pragma once

#include <QAbstractItemDelegate>

namespace kernelscope {

class OrderModel;
class Session;
struct OrderRow;

/// Paints a row of the order: breakpoint, number, name, op and time.
class OrderDelegate : public QAbstractItemDelegate {
public:
    static constexpr int rowHeight = 24;

    /// Where the things in a row are.
    struct Areas {
        QRect breakpoint;
        QRect number;
        QRect opener;
        QRect title;
        QRect detail;
        QRect time;
    };

    OrderDelegate(Session& session, OrderModel& model);

    Areas areasOf(const OrderRow& row, const QRect& rect) const;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    void paintMarks(QPainter& painter, const OrderRow& row, const Areas& areas) const;
    void paintOutcome(QPainter& painter, const OrderRow& row, const QRect& area) const;

    Session& session_;
    OrderModel& model_;
};

/// The end of a scoped name says the most, so outer scopes go first. If only one part fits, it is
/// the layer rather than an unnumbered op inside it, which the next column names.
QString shortened(const QString& name, const QFontMetrics& metrics, int width);

} // namespace kernelscope
