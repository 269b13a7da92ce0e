#pragma once

#include "ui/theme/lazy_panel.h"

class QLabel;
class QTreeView;

namespace kernelscope {

class CompareCommands;
class Comparer;
class TableModel;

/// The compared nodes, largest own error first, and below them those that have no partner.
class RankingPanel : public LazyPanel {
    Q_OBJECT

public:
    RankingPanel(Comparer& comparer, const CompareCommands& commands);

private:
    void refresh() override;
    void listUnmatched();
    void markShown();
    QVariant cell(int row, int column, int role) const;

    Comparer& comparer_;
    /// Indices into the comparison's nodes.
    std::vector<size_t> ranked_;
    QLabel* empty_;
    QTreeView* table_;
    TableModel* rows_;
    QTreeView* unmatched_;
    TableModel* unmatchedRows_;
    bool marking_ = false;
};

} // namespace kernelscope
