#include "ui/bench/bench_window.h"
#include "ui/compare/compare_bar.h"
#include "ui/compare/compare_commands.h"
#include "ui/compare/compare_panel.h"
#include "ui/compare/comparer.h"
#include "ui/compare/error_chart.h"
#include "ui/compare/graph_marks.h"
#include "ui/compare/ranking_panel.h"
#include "ui/compare/shaders_panel.h"
#include "ui/graph/graph_panel.h"
#include "ui/shell/commands.h"
#include "ui/shell/dock_area.h"
#include "ui/shell/main_window.h"
#include "ui/shell/start_screen.h"

#include <QMenuBar>

namespace kernelscope {

void MainWindow::addComparePanels(GraphPanel& graph) {
    using enum DockArea::Place;
    constexpr auto comparing = DockArea::Use::Comparing;
    comparer_ = new Comparer(session_);
    compareCommands_ = new CompareCommands(*comparer_, this);
    docks_->addPanel("Ranking", new RankingPanel(*comparer_, *compareCommands_), Left, comparing);
    docks_->addPanel("Compare", new ComparePanel(*comparer_, *compareCommands_), Right, comparing);
    docks_->addPanel("Shaders", new ShadersPanel(*comparer_), Right, comparing);
    docks_->addPanel("Errors", new ErrorChart(*comparer_), Bottom, comparing);
    new GraphMarks(*comparer_, graph);

    connect(compareCommands_, &CompareCommands::workspaceWanted, this, [this] {
        if (docks_->workspace() != Workspace::Compare) {
            docks_->setWorkspace(Workspace::Compare);
        }
    });
    connect(docks_, &DockArea::workspaceChanged, this, [this, &graph] {
        const bool inView = docks_->workspace() == Workspace::Compare;
        const Commands::Diversion diversion{[this] { compareCommands_->compare->trigger(); },
                                            [this](int nodes) { comparer_->step(nodes); }};
        commands_->divert(inView ? std::optional(diversion) : std::nullopt);
        graph.colourByError(inView);
        comparer_->setInView(inView);
    });
}

QWidget* MainWindow::makeCompareBar() {
    auto* bar = new CompareBar(*comparer_, *compareCommands_);
    bar->hide();
    connect(docks_, &DockArea::workspaceChanged, bar,
            [this, bar] { bar->setVisible(docks_->workspace() == Workspace::Compare); });
    return bar;
}

void MainWindow::addCompareMenu() {
    const CompareCommands& commands = *compareCommands_;
    QAction* worst = makeAction(this, "Jump to the &worst element",
                                "Zoom in on the element that differs most", Qt::CTRL | Qt::Key_J,
                                [this] { findChild<ComparePanel*>()->showWorstElement(); });
    worst->setEnabled(false);
    for (const auto signal : {&Comparer::changed, &Comparer::shownChanged}) {
        connect(comparer_, signal, worst,
                [this, worst] { worst->setEnabled(comparer_->isInView() && comparer_->shown()); });
    }
    QAction* bench = makeAction(this, "&Kernel bench", "Try one op on a picture, with no model",
                                Qt::CTRL | Qt::Key_B, [this] { openBench(); });
    connect(startScreen_, &StartScreen::benchRequested, bench, &QAction::trigger);

    QMenu* menu = menuBar()->addMenu("&Compare");
    menu->setToolTipsVisible(true);
    menu->addActions(commands.pairs);
    menu->addSeparator();
    menu->addActions({commands.compare, commands.showCulprit, worst});
    menu->addSeparator();
    menu->addActions({commands.report, commands.extract});
    menu->addSeparator();
    menu->addAction(bench);
}

void MainWindow::openBench() {
    auto* bench = findChild<BenchWindow*>();
    if (bench == nullptr) {
        bench = new BenchWindow(session_, this);
    }
    bench->show();
    bench->raise();
    bench->activateWindow();
}

} // namespace kernelscope
