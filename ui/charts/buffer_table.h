#pragma once

#include "core/analysis/buffer_history.h"

#include <QAbstractTableModel>

namespace kernelscope {

class Session;

/// The buffers at the session's position, with their reference counts and their tensors.
class BufferTable : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Number, Size, References, Tensors, ColumnCount };

    BufferTable(const Session& session, QObject* parent);

    void setEntries(std::vector<BufferHistory::Entry> entries);
    const BufferHistory::Entry& entryAt(int row) const { return entries_[row]; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    QString textOf(const BufferHistory::Entry& entry, int column) const;
    QString tensorsIn(const BufferHistory::Entry& entry) const;

    const Session& session_;
    std::vector<BufferHistory::Entry> entries_;
};

} // namespace kernelscope
