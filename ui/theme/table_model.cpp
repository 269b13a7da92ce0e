#include "ui/theme/table_model.h"

#include "ui/theme/widgets.h"

namespace kernelscope {

TableModel::TableModel(QStringList headings, QObject* parent)
    : QAbstractTableModel(parent), headings_(std::move(headings)) {}

void TableModel::setRows(int count, Cells cells) {
    if (count < rows_) {
        beginRemoveRows({}, count, rows_ - 1);
        rows_ = count;
        endRemoveRows();
    }
    cells_ = std::move(cells);
    const int kept = rows_;
    if (count > rows_) {
        beginInsertRows({}, rows_, count - 1);
        rows_ = count;
        endInsertRows();
    }
    if (kept > 0) {
        emit dataChanged(index(0, 0), index(kept - 1, columnCount() - 1));
    }
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : rows_;
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(headings_.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) {
        return {};
    }
    QVariant value = cells_(index.row(), index.column(), role);
    if (role == Qt::ToolTipRole && !value.isValid()) {
        return theme::plainToolTip(data(index, Qt::DisplayRole).toString());
    }
    return value;
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    const bool isHeading = orientation == Qt::Horizontal && role == Qt::DisplayRole;
    return isHeading ? headings_.value(section) : QVariant();
}

} // namespace kernelscope
