#include "ui/shell/commands.h"

#include "ui/session/engine_link.h"
#include "ui/session/run_controller.h"
#include "ui/session/settings.h"
#include "ui/theme/theme.h"

#include <QActionGroup>
#include <QWidget>

namespace kernelscope {

QAction* makeAction(QWidget* window, const QString& text, const QString& toolTip,
                    const QKeySequence& shortcut, const std::function<void()>& action) {
    auto* result = new QAction(text, window);
    result->setShortcut(shortcut);
    result->setAutoRepeat(false);
    result->setToolTip(shortcut.isEmpty() ? toolTip
                                          : QString("%1 (%2)").arg(toolTip, shortcut.toString()));
    QObject::connect(result, &QAction::triggered, window, action);
    window->addAction(result);
    return result;
}

Commands::Commands(Session& session, QWidget* window)
    : QObject(window), session_(session), window_(window) {
    makeRunActions();
    makeSelectionActions();
    makeBackendActions();
    for (const auto signal :
         {&Session::modelChanged, &Session::positionChanged, &Session::runningChanged,
          &Session::selectionChanged, &Session::backendChanged}) {
        connect(&session, signal, this, &Commands::update);
    }
    connect(&session.settings(), &Settings::edited, this, &Commands::update);
    update();
}

void Commands::makeRunActions() {
    RunController* controller = &session_.controller();
    run = makeAction(window_, "&Run", "Run to a breakpoint or the end, or pause", Qt::Key_F5,
                     [this, controller] {
                         if (controller->isRunning()) {
                             controller->pause();
                         } else {
                             diversion_ ? diversion_->run() : controller->run();
                         }
                     });
    play = makeAction(window_, "&Play", "Step through the nodes one by one, or pause", Qt::Key_F6,
                      [=] { controller->isPlaying() ? controller->pause() : controller->play(); });
    restart = makeAction(window_, "R&estart", "Start a new run, paused before its first node",
                         Qt::SHIFT | Qt::Key_F5, [=] { controller->restart(); });
    restart->setIcon(theme::icon("restart"));

    const auto makeMove = [&](Move move, const QString& text, const QString& word,
                              const QString& toolTip, const QKeySequence& shortcut) {
        QAction* action = makeAction(window_, text, toolTip, shortcut, [this, controller, move] {
            diversion_ ? diversion_->step(move == Move::Back ? -1 : 1) : controller->move(move);
        });
        action->setAutoRepeat(true);
        action->setIconText(word);
        action->setIcon(theme::icon(word.toLower()));
        return action;
    };
    back = makeMove(Move::Back, "Step &back", "Back", "Go back one step", Qt::Key_F7);
    step = makeMove(Move::Over, "&Step", "Step", "Go to the next node, call or pass", Qt::Key_F10);
    into = makeMove(Move::Into, "Step &into", "Into",
                    "Go into the node's kernel calls, shader passes or function", Qt::Key_F11);
    out = makeMove(Move::Out, "Step &out", "Out", "Leave the pass, call, function or loop",
                   Qt::SHIFT | Qt::Key_F11);

    findNonFinite =
        makeAction(window_, "Find the first &NaN", "Go to the cause of the first NaN or infinity",
                   Qt::Key_F8, [=] { controller->findNonFinite(); });
    findNonFinite->setIconText("Find NaN");
    findNonFinite->setIcon(theme::icon("nan"));
}

void Commands::makeSelectionActions() {
    runToSelection = makeAction(window_, "Run &to the selected node", "Run to the selected node",
                                Qt::CTRL | Qt::Key_F10,
                                [this] { session_.runTo(session_.selection().owner()); });
    runToSelection->setIcon(theme::icon("run-to"));
    runOnlySelection = makeAction(
        window_, "Run on&ly what the selected node needs", "Fetch it in place of the outputs", {},
        [this] { session_.controller().runOnly(session_.selection().owner()); });
    runWholeModel = makeAction(window_, "Run the w&hole model", "Fetch the model's outputs again",
                               {}, [this] { session_.controller().runOnly({}); });
    toggleBreakpoint =
        makeAction(window_, "Brea&k on the selected node", "Add or remove a breakpoint", Qt::Key_F9,
                   [this] { session_.toggleBreakpoint(session_.selection().owner()); });
    toggleBreakpoint->setCheckable(true);
    toggleWatch =
        makeAction(window_, "&Watch the selected tensor", "Keep it in view across steps and runs",
                   Qt::CTRL | Qt::Key_D, [this] { session_.toggleWatch(session_.selection()); });
    toggleWatch->setCheckable(true);
}

void Commands::makeBackendActions() {
    useGl = makeAction(window_, "On Open&GL", "Run each kernel as a compute shader", {},
                       [this] { session_.settings().setOnCpu(false); });
    useCpu = makeAction(window_, "On the &CPU", "Run each kernel on the CPU", {},
                        [this] { session_.settings().setOnCpu(true); });
    revertShaders =
        makeAction(window_, "&Revert all shader edits", "Use the built-in shaders", {}, [this] {
            while (!session_.shaderEdits().empty()) {
                session_.revertShader(std::string(session_.shaderEdits().begin()->first));
            }
        });
    auto* group = new QActionGroup(this);
    for (QAction* action : {useGl, useCpu}) {
        group->addAction(action)->setCheckable(true);
    }
}

void Commands::divert(std::optional<Diversion> diversion) {
    diversion_ = std::move(diversion);
    update();
}

void Commands::update() {
    const RunController& controller = session_.controller();
    const bool open = session_.model() != nullptr;
    const Position position = session_.position();
    const StepPtr current = session_.currentStep();
    const bool inside = position.call >= 0;
    for (QAction* action : {run, play, restart, findNonFinite}) {
        action->setEnabled(open);
    }
    // A key pressed while a run is being replaced belongs to the new run.
    const bool mayGoOn = open && (!controller.isAtEnd() || controller.isTravelling());
    back->setEnabled(diversion_ || current);
    step->setEnabled(diversion_ || mayGoOn || inside);
    into->setEnabled(!diversion_ && (mayGoOn || current));
    out->setEnabled(!diversion_ && (inside || (current && current->scope)));

    const bool running = controller.isRunning();
    run->setText(running ? "Pause" : "&Run");
    run->setIcon(theme::icon(running ? "pause" : "run"));
    play->setText(controller.isPlaying() ? "Stop &playing" : "&Play");
    play->setIcon(theme::icon(controller.isPlaying() ? "pause" : "play"));

    const Session::Selection selection = session_.selection();
    for (QAction* action : {runToSelection, toggleBreakpoint, toggleWatch}) {
        action->setEnabled(selection.isValid());
    }
    runOnlySelection->setEnabled(selection.isValid() && selection.graph == mainGraph);
    runWholeModel->setEnabled(session_.settings().project().target.has_value());
    toggleBreakpoint->setChecked(session_.hasBreakpoint(selection.owner()));
    toggleWatch->setChecked(session_.isWatched(selection));

    revertShaders->setEnabled(!session_.shaderEdits().empty());
    useGl->setEnabled(!session_.engine().state().glError);
    const bool onGl = useGl->isEnabled() && !session_.settings().project().onCpu;
    (onGl ? useGl : useCpu)->setChecked(true);
}

} // namespace kernelscope
