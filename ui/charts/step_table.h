#pragma once

#include "core/analysis/step_cost.h"

#include <QAbstractTableModel>

namespace kernelscope {

class Session;

/// The node's name, and inside a loop or a function, which turn this is.
QString stepName(const Session& session, const Step& step);

/// What each listed step of the run cost, in any order.
class StepTable : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { Place, Name, Op, Time, Compilation, Flops, Bytes, ColumnCount };

    StepTable(const Session& session, QObject* parent);

    void clear();
    /// Takes in the steps that the run has gained, and says whether there were any.
    bool catchUp();

    /// By place among the listed steps.
    const std::vector<StepCost>& costs() const { return costs_; }
    const StepCost& total() const { return total_; }
    static double amountOf(const StepCost& cost, int column);
    static QString format(double amount, int column);

    const Step& stepAt(int row) const { return stepIn(placeOfRow_[row]); }
    /// -1 before the first step.
    int currentRow() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int column, Qt::SortOrder order) override;

private:
    const Step& stepIn(int place) const;
    QString textOf(int place, int column) const;
    bool precedes(int place, int other) const;
    void mergeRowsFrom(size_t first);

    const Session& session_;
    std::vector<StepCost> costs_;
    StepCost total_;
    std::vector<int> placeOfRow_;
    int sortColumn_ = Place;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

} // namespace kernelscope
