#include "ui/tensor/value_table.h"

#include "ui/tensor/element_text.h"
#include "ui/theme/widgets.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include <cmath>

namespace kernelscope {

class ValueTable::Plane : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTensor(const Tensor& tensor, const View& view) {
        // A vector reads best downwards.
        const bool vector = view.rows == noAxis;
        const Span rows = spanOf(tensor, view, vector ? view.columns : view.rows);
        const Span columns = spanOf(tensor, view, vector ? noAxis : view.columns);
        // Without a reset, the place that the user scrolled to survives a step.
        const bool resets = rows != rows_ || columns != columns_;
        if (resets) {
            beginResetModel();
        }
        tensor_ = tensor;
        position_ = view.position;
        rows_ = rows;
        columns_ = columns;
        if (resets) {
            endResetModel();
        }
    }

    int64_t elementAt(const QModelIndex& cell) const {
        Ints coordinates = position_;
        if (rows_.axis != noAxis) {
            coordinates[rows_.axis] = rows_.first + cell.row();
        }
        if (columns_.axis != noAxis) {
            coordinates[columns_.axis] = columns_.first + cell.column();
        }
        return tensor_.shape().indexOf(coordinates);
    }

    QModelIndex cellOf(int64_t element) const {
        const Ints coordinates = tensor_.shape().coordinatesOf(element);
        const auto along = [&](const Span& span) {
            return span.axis == noAxis ? 0 : static_cast<int>(coordinates[span.axis] - span.first);
        };
        const QModelIndex cell = index(along(rows_), along(columns_));
        return cell.isValid() && elementAt(cell) == element ? cell : QModelIndex();
    }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : rows_.count;
    }
    int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : columns_.count;
    }

    QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        const Span& span = orientation == Qt::Vertical ? rows_ : columns_;
        if (role != Qt::DisplayRole) {
            return {};
        }
        if (span.axis == noAxis) {
            return orientation == Qt::Horizontal ? "value" : "";
        }
        return QString::number(span.first + section);
    }

    QVariant data(const QModelIndex& cell, int role) const override {
        if (!cell.isValid()) {
            return {};
        }
        const int64_t element = elementAt(cell);
        const bool isText = tensor_.dtype() == DType::String;
        switch (role) {
        case Qt::DisplayRole:
            return elementText(tensor_, element, 7);
        case Qt::ToolTipRole:
            return theme::plainToolTip(coordinatesText(tensor_.shape(), element) + " = " +
                                       elementText(tensor_, element, isText ? 0 : 9));
        case Qt::TextAlignmentRole:
            return static_cast<int>(Qt::AlignVCenter | (isText ? Qt::AlignLeft : Qt::AlignRight));
        case Qt::ForegroundRole:
            return theme::colour(inkFor(tensor_.number(element)));
        default:
            return {};
        }
    }

private:
    struct Span {
        int axis = noAxis;
        int64_t first = 0;
        int count = 0;
        bool operator==(const Span&) const = default;
    };

    static Span spanOf(const Tensor& tensor, const View& view, int axis) {
        if (axis == noAxis || tensor.count() == 0) {
            return {noAxis, 0, tensor.count() == 0 ? 0 : 1};
        }
        const int64_t first = view.position[axis] / longestAxis * longestAxis;
        const int64_t count = std::min<int64_t>(tensor.shape()[axis] - first, longestAxis);
        return {axis, first, static_cast<int>(count)};
    }

    static theme::Role inkFor(double value) {
        if (!std::isfinite(value)) {
            return theme::Role::Error;
        }
        return value == 0 ? theme::Role::FaintText : theme::Role::Text;
    }

    Tensor tensor_;
    Ints position_;
    Span rows_;
    Span columns_;
};

ValueTable::ValueTable(QWidget* parent) : QTableView(parent), plane_(new Plane(this)) {
    setModel(plane_);
    setAccessibleName("Values of a tensor");
    setFont(theme::font(theme::Font::Mono));
    setSelectionMode(SingleSelection);
    setCornerButtonEnabled(false);
    setTabKeyNavigation(false);
    setWordWrap(false);
    verticalHeader()->setMinimumSectionSize(0);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 9);
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
}

void ValueTable::setTensor(const Tensor& tensor, const View& view) {
    plane_->setTensor(tensor, view);
    const bool wide = tensor.dtype() >= DType::Complex64;
    const int characters = wide ? 26 : tensor.dtype() <= DType::UInt16 ? 6 : 13;
    horizontalHeader()->setDefaultSectionSize(fontMetrics().horizontalAdvance('0') * characters +
                                              12);
    horizontalHeader()->setStretchLastSection(wide);
    viewport()->update();
}

void ValueTable::setPick(std::optional<int64_t> index) {
    const QScopedValueRollback guard(settingPick_, true);
    setCurrentIndex(index ? plane_->cellOf(*index) : QModelIndex());
}

// Not the current cell, which also moves when the table merely gains the focus.
void ValueTable::selectionChanged(const QItemSelection& selected,
                                  const QItemSelection& deselected) {
    QTableView::selectionChanged(selected, deselected);
    if (!selected.isEmpty() && !settingPick_) {
        emit picked(plane_->elementAt(selected.front().topLeft()));
    }
}

} // namespace kernelscope
