#pragma once

#include <QMainWindow>

class QStackedWidget;

namespace kernelscope {

class Commands;
class CompareCommands;
class Comparer;
class DockArea;
class FileCommands;
class Finder;
class GraphPanel;
class Session;
class StartScreen;

/// The session must outlive it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Session& session);

    /// Applies the theme that the user last chose. Call it before making a window.
    static void applyRememberedTheme();

    DockArea& docks() const { return *docks_; }
    FileCommands& files() const { return *files_; }

signals:
    /// The first frame that shows a laid-out graph has been painted.
    void graphShown();

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dragLeaveEvent(QDragLeaveEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPanels();
    void addComparePanels(GraphPanel& graph);
    QWidget* makeCompareBar();
    void addFileMenu();
    void addViewMenu();
    void addRunMenu();
    void addCompareMenu();
    void openBench();
    void addHelpMenu();
    /// An action that needs an open model.
    QAction* needingModel(QAction* action);
    void choosePage();
    void updateTitle();

    Session& session_;
    FileCommands* files_;
    Commands* commands_;
    DockArea* docks_;
    StartScreen* startScreen_;
    QStackedWidget* pages_;
    Finder* finder_;
    Comparer* comparer_ = nullptr;
    CompareCommands* compareCommands_ = nullptr;
    QToolBar* toolBar_ = nullptr;
    QAction* open_ = nullptr;
    QAction* chooseInput_ = nullptr;
    QList<QAction*> workspaces_;
};

} // namespace kernelscope
