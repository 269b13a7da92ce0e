#pragma once

#include <QWidget>

class QLabel;
class QTreeView;

namespace kernelscope {

class Session;
class TableModel;

/// Everything found wrong with the model on opening. Choosing a problem selects its node.
class ProblemsPanel : public QWidget {
    Q_OBJECT

public:
    explicit ProblemsPanel(Session& session);

private:
    void refresh();

    Session& session_;
    TableModel* table_;
    QTreeView* list_;
    QLabel* empty_;
};

} // namespace kernelscope
