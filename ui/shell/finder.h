#pragma once

#include "core/debug/position.h"

#include <QLineEdit>

class QFrame;
class QLabel;
class QTreeView;

namespace kernelscope {

class Session;
class TableModel;

/// The search field. Its results drop down over the window, and choosing one selects that node.
class Finder : public QLineEdit {
    Q_OBJECT

public:
    Finder(Session& session, QWidget* window);

    void begin();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    void search();
    void showResults(std::vector<NodeRef> found);
    void choose(int row);

    Session& session_;
    QFrame* popup_;
    QTreeView* list_;
    TableModel* table_;
    QLabel* summary_;
    std::vector<NodeRef> found_;
    /// Enter came before the results did.
    bool chooseFirst_ = false;
};

} // namespace kernelscope
