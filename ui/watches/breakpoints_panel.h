#pragma once

#include <QWidget>

class QLabel;
class QToolButton;
class QTreeWidget;

namespace kernelscope {

class Session;

/// The breakpoints, each with a tick that turns it on or off.
class BreakpointsPanel : public QWidget {
    Q_OBJECT

public:
    explicit BreakpointsPanel(Session& session);

private:
    void refresh();
    void removeCurrent();
    void enableButtons();

    Session& session_;
    QTreeWidget* list_;
    QLabel* empty_;
    QToolButton* change_;
    QToolButton* remove_;
};

} // namespace kernelscope
