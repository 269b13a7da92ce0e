#pragma once

#include <QAction>

namespace kernelscope {

class Session;

/// The actions that run and debug the model, which the menus, the toolbar and the status bar
/// share. Each is enabled only while it can do something.
class Commands : public QObject {
public:
    Commands(Session& session, QWidget* window);

    /// Where Run, and Step and Back as 1 and -1, go in place of the debugged run.
    struct Diversion {
        std::function<void()> run;
        std::function<void(int)> step;
    };
    void divert(std::optional<Diversion> diversion);

    QAction* run;
    QAction* play;
    QAction* restart;
    QAction* back;
    QAction* step;
    QAction* into;
    QAction* out;
    QAction* runToSelection;
    QAction* runOnlySelection;
    QAction* runWholeModel;
    QAction* findNonFinite;
    QAction* toggleBreakpoint;
    QAction* toggleWatch;
    QAction* revertShaders;
    QAction* useGl;
    QAction* useCpu;

private:
    void makeRunActions();
    void makeSelectionActions();
    void makeBackendActions();
    void update();

    Session& session_;
    QWidget* window_;
    std::optional<Diversion> diversion_;
};

/// An action of the whole window, whose tooltip ends with its shortcut.
QAction* makeAction(QWidget* window, const QString& text, const QString& toolTip,
                    const QKeySequence& shortcut, const std::function<void()>& action);

} // namespace kernelscope
