#include "ui/charts/step_table.h"

#include "ui/session/run_controller.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

namespace kernelscope {
namespace {

struct Heading {
    const char* title;
    const char* toolTip;
};

constexpr auto headings = std::to_array<Heading>({
    {"Step", "Its place in the run"},
    {"Node", ""},
    {"Op", ""},
    {"Time", "Time spent computing, without compilation"},
    {"Compile", "Time spent compiling programs that were not in the cache"},
    {"FLOPs", "Arithmetic operations; a multiply and an add count as two"},
    {"Bytes", "Size of the tensors that its kernels wrote"},
});
static_assert(headings.size() == StepTable::ColumnCount);

QVariant alignmentOf(int column) {
    const bool words = column == StepTable::Name || column == StepTable::Op;
    return QVariant::fromValue(Qt::AlignVCenter | (words ? Qt::AlignLeft : Qt::AlignRight));
}

} // namespace

QString stepName(const Session& session, const Step& step) {
    const QString name = toQString(session.node(nodeOf(step)).name);
    return step.scope ? name + " in " + toQString(scopePath(step.scope.get())) : name;
}

StepTable::StepTable(const Session& session, QObject* parent)
    : QAbstractTableModel(parent), session_(session) {}

void StepTable::clear() {
    beginResetModel();
    costs_.clear();
    placeOfRow_.clear();
    total_ = {};
    endResetModel();
}

bool StepTable::catchUp() {
    const int first = rowCount();
    const int count = static_cast<int>(session_.controller().history().listed().size());
    if (count == first) {
        return false;
    }
    beginInsertRows({}, first, count - 1);
    for (int place = first; place < count; ++place) {
        total_ += costs_.emplace_back(costOf(stepIn(place)));
        placeOfRow_.push_back(place);
    }
    endInsertRows();
    if (sortColumn_ != Place || sortOrder_ != Qt::AscendingOrder) {
        mergeRowsFrom(first);
    }
    return true;
}

double StepTable::amountOf(const StepCost& cost, int column) {
    switch (column) {
    case Time:
        return cost.milliseconds;
    case Compilation:
        return cost.compileMilliseconds;
    default:
        return static_cast<double>(column == Flops ? cost.flops : cost.bytes);
    }
}

QString StepTable::format(double amount, int column) {
    switch (column) {
    case Flops:
        return formatMagnitude(amount);
    case Bytes:
        return formatBytes(static_cast<int64_t>(amount));
    default:
        return formatTime(amount);
    }
}

int StepTable::currentRow() const {
    const int place = session_.controller().history().listedThrough(session_.position().step) - 1;
    const auto row = std::ranges::find(placeOfRow_, place);
    return row == placeOfRow_.end() ? -1 : static_cast<int>(row - placeOfRow_.begin());
}

int StepTable::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(placeOfRow_.size());
}

int StepTable::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QVariant StepTable::data(const QModelIndex& index, int role) const {
    const int place = placeOfRow_[index.row()];
    const int column = index.column();
    // The session's run is replaced a moment before this hears of it.
    if (place >= std::ssize(session_.controller().history().listed())) {
        return {};
    }
    switch (role) {
    case Qt::DisplayRole:
        return textOf(place, column);
    case Qt::ToolTipRole:
        return column == Name || column == Op ? theme::plainToolTip(textOf(place, column))
                                              : QVariant();
    case Qt::TextAlignmentRole:
        return alignmentOf(column);
    case Qt::ForegroundRole:
        return theme::colour(column == Name || column == Time ? theme::Role::Text
                                                              : theme::Role::MutedText);
    case Qt::BackgroundRole:
        return stepIn(place).index == session_.position().step
                   ? theme::colour(theme::Role::CurrentFill)
                   : QVariant();
    default:
        return {};
    }
}

QVariant StepTable::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
    if (role == Qt::DisplayRole) {
        const char* arrow = sortOrder_ == Qt::AscendingOrder ? " ▴" : " ▾";
        return QString(headings[section].title) + (section == sortColumn_ ? arrow : "");
    }
    if (role == Qt::ToolTipRole) {
        return headings[section].toolTip;
    }
    if (role == Qt::InitialSortOrderRole) {
        return section >= Time ? Qt::DescendingOrder : Qt::AscendingOrder;
    }
    return role == Qt::TextAlignmentRole ? alignmentOf(section) : QVariant();
}

void StepTable::sort(int column, Qt::SortOrder order) {
    sortColumn_ = column;
    sortOrder_ = order;
    mergeRowsFrom(0);
}

const Step& StepTable::stepIn(int place) const {
    return *session_.trace()[session_.controller().history().listed()[place]];
}

QString StepTable::textOf(int place, int column) const {
    const Step& step = stepIn(place);
    switch (column) {
    case Place:
        return formatCount(place + 1);
    case Name:
        return stepName(session_, step);
    case Op:
        return toQString(session_.node(nodeOf(step)).op);
    default:
        const double amount = amountOf(costs_[place], column);
        return amount > 0 ? format(amount, column) : "–";
    }
}

bool StepTable::precedes(int place, int other) const {
    std::partial_ordering order = place <=> other;
    if (sortColumn_ == Name || sortColumn_ == Op) {
        const auto field = sortColumn_ == Name ? &Node::name : &Node::op;
        order = session_.node(nodeOf(stepIn(place))).*field <=>
                session_.node(nodeOf(stepIn(other))).*field;
    } else if (sortColumn_ != Place) {
        order = amountOf(costs_[place], sortColumn_) <=> amountOf(costs_[other], sortColumn_);
    }
    return std::is_eq(order) ? place < other
                             : std::is_lt(order) == (sortOrder_ == Qt::AscendingOrder);
}

/// The rows before `first` are in order already.
void StepTable::mergeRowsFrom(size_t first) {
    const auto less = [this](int place, int other) { return precedes(place, other); };
    const auto middle = placeOfRow_.begin() + static_cast<ptrdiff_t>(first);
    beginResetModel();
    std::sort(middle, placeOfRow_.end(), less);
    std::inplace_merge(placeOfRow_.begin(), middle, placeOfRow_.end(), less);
    endResetModel();
}

} // namespace kernelscope
