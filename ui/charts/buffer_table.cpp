#include "ui/charts/buffer_table.h"

#include "core/debug/stepping.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

namespace kernelscope {
namespace {

QVariant alignmentOf(int column) {
    return QVariant::fromValue(Qt::AlignVCenter |
                               (column == BufferTable::Tensors ? Qt::AlignLeft : Qt::AlignRight));
}

/// The innermost scope and the name, so that several fit in a row.
QString shortened(std::string_view name) {
    return toQString(name).section('/', -2);
}

} // namespace

BufferTable::BufferTable(const Session& session, QObject* parent)
    : QAbstractTableModel(parent), session_(session) {}

void BufferTable::setEntries(std::vector<BufferHistory::Entry> entries) {
    beginResetModel();
    entries_ = std::move(entries);
    endResetModel();
}

int BufferTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

int BufferTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant BufferTable::data(const QModelIndex& index, int role) const {
    const BufferHistory::Entry& entry = entries_[index.row()];
    switch (role) {
    case Qt::DisplayRole:
        return textOf(entry, index.column());
    case Qt::ToolTipRole:
        return theme::plainToolTip(tensorsIn(entry));
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column());
    case Qt::ForegroundRole:
        return theme::colour(entry.references > 0 ? theme::Role::Text : theme::Role::FaintText);
    case Qt::BackgroundRole:
        return entry.isOutput ? theme::colour(theme::Role::CurrentFill) : QVariant();
    default:
        return {};
    }
}

QVariant BufferTable::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
    constexpr std::array titles{"Buffer", "Size", "References", "Tensors in it"};
    if (role == Qt::ToolTipRole && section == References) {
        return "The program's own references, without the debugger's. At none, it is freed.";
    }
    if (role == Qt::TextAlignmentRole) {
        return alignmentOf(section);
    }
    return role == Qt::DisplayRole ? titles[section] : QVariant();
}

QString BufferTable::textOf(const BufferHistory::Entry& entry, int column) const {
    switch (column) {
    case Number:
        return "#" + QString::number(entry.number);
    case Size:
        return formatBytes(entry.bytes);
    case References:
        return entry.references > 0 ? formatCount(entry.references) : "freed";
    default:
        return tensorsIn(entry);
    }
}

QString BufferTable::tensorsIn(const BufferHistory::Entry& entry) const {
    const Trace& trace = session_.trace();
    if (entry.holders.empty()) {
        return "working values of " + shortened(session_.node(nodeOf(*trace[entry.origin])).name);
    }
    QStringList names;
    for (const BufferHistory::Holder& holder : entry.holders) {
        const Step& step = *trace[holder.step];
        QString name =
            shortened(session_.model()->graphs[step.graph].nameOf({step.node, holder.port}));
        names << (names.isEmpty() ? name
                                  : name + " (" + toQString(session_.node(nodeOf(step)).op) + ")");
    }
    const QString first = names.takeFirst();
    return names.isEmpty() ? first : first + ", shared with " + names.join(", ");
}

} // namespace kernelscope
