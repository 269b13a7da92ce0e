#pragma once

#include "ui/theme/lazy_panel.h"

class QLabel;
class QStackedLayout;

namespace kernelscope {

class CompareCommands;
class Comparer;
class PairView;

/// The node on view; or before there is a comparison, the common pairs.
class ComparePanel : public LazyPanel {
    Q_OBJECT

public:
    ComparePanel(Comparer& comparer, const CompareCommands& commands);

    void showWorstElement();

private:
    QWidget* makeInvitation();
    void refresh() override;
    QString reasonForNothing() const;

    Comparer& comparer_;
    const CompareCommands& commands_;
    QStackedLayout* pages_;
    QLabel* nothing_;
    /// These two are made when they are first shown.
    QWidget* invitation_ = nullptr;
    PairView* pair_ = nullptr;
    /// The node that `pair_` was last given.
    std::optional<size_t> shown_;
};

} // namespace kernelscope
