#pragma once

#include <QAbstractTableModel>

#include <functional>

namespace kernelscope {

/// A read-only table whose cells come from a function, and so cost nothing until they are shown.
class TableModel : public QAbstractTableModel {
public:
    using Cells = std::function<QVariant(int row, int column, int role)>;

    TableModel(QStringList headings, QObject* parent);

    /// Views keep their place. A cell with no tooltip of its own has its text for one.
    void setRows(int count, Cells cells);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QStringList headings_;
    int rows_ = 0;
    Cells cells_;
};

} // namespace kernelscope
