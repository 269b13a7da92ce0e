#include "ui/graph/graph_panel.h"

#include "ui/graph/graph_view.h"
#include "ui/graph/legend.h"
#include "ui/graph/run_appearance.h"
#include "ui/session/node_menu.h"
#include "ui/session/session.h"
#include "ui/theme/format.h"
#include "ui/theme/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QMenu>

namespace kernelscope {
namespace {

constexpr double zoomStep = 1.4;
constexpr int crumbWidth = 110;

} // namespace

GraphPanel::GraphPanel(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), appearance_(new RunAppearance(session, this)),
      view_(new GraphView(*appearance_)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(makeToolRow());
    layout->addWidget(view_, 1);
    layout->addWidget(new Legend(*appearance_));
    setFocusProxy(view_);
    addActions();

    connect(&session, &Session::modelChanged, this, &GraphPanel::startOver);
    connect(&session, &Session::selectionChanged, this, &GraphPanel::followSelection);
    connect(&session, &Session::positionChanged, this, [this] {
        // In a loop, a step can arrive at the node that was selected already.
        if (const StepPtr step = session_.currentStep();
            step && session_.selection().owner() == NodeRef{step->graph, step->node}) {
            followSelection();
        }
    });
    connect(view_, &GraphView::sceneShown, this, &GraphPanel::graphShown);
    connect(view_, &GraphView::boxOpened, this, &GraphPanel::openBox);
    connect(view_, &GraphView::menuRequested, this, &GraphPanel::showMenu);
    connect(view_, &GraphView::boxChosen, this, [this](int box) {
        const NodeRef node = appearance_->scene()->refOf(box);
        session_.select({node.graph, node.node});
    });
    startOver();
}

GraphPanel::~GraphPanel() {
    *cancelled_ = true;
}

QLayout* GraphPanel::makeToolRow() {
    crumbs_ = new QHBoxLayout;
    crumbs_->setSpacing(2);
    auto* colourBy =
        new theme::DropDown({"op kind", "order", "time", "FLOPs", "memory", "own error"},
                            "What the colours of the nodes show", "Colour: ");
    connect(colourBy, &theme::DropDown::chosen, this,
            [this](int index) { appearance_->setColourBy(static_cast<ColourBy>(index)); });
    QToolButton* fit = theme::button({}, "Fit the graph (Space)", "fit");
    connect(fit, &QToolButton::clicked, view_, &GraphView::fit);

    QHBoxLayout* row = theme::toolRow();
    row->addLayout(crumbs_, 1);
    row->addWidget(colourBy);
    row->addWidget(fit);
    return row;
}

void GraphPanel::showComparison(std::map<NodeRef, double> errors, double tolerance,
                                std::function<QImage(NodeRef)> thumbnails) {
    appearance_->setComparedThumbnails(std::move(thumbnails));
    appearance_->colours().setErrors(std::move(errors), tolerance);
    appearance_->setColourBy(appearance_->colours().by());
}

void GraphPanel::colourByError(bool byError) {
    if (byError != (appearance_->colours().by() == ColourBy::OwnError)) {
        const ColourBy by = byError ? ColourBy::OwnError : ColourBy::Kind;
        findChild<theme::DropDown*>()->setCurrentIndex(static_cast<int>(by));
        appearance_->setColourBy(by);
    }
}

void GraphPanel::addActions() {
    const auto add = [this](const QString& text, const QList<QKeySequence>& keys, auto slot) {
        QAction* action = view_->addAction(text, this, slot);
        action->setShortcuts(keys);
        action->setShortcutContext(Qt::WidgetShortcut);
        return action;
    };
    add("Fit the graph", {Qt::Key_Space}, [this] { view_->fit(); });
    add("Go to the inputs", {Qt::Key_Home}, [this] { view_->showInputs(); });
    add("Zoom in", {Qt::Key_Plus, Qt::Key_Equal}, [this] { view_->zoomBy(zoomStep); });
    add("Zoom out", {Qt::Key_Minus}, [this] { view_->zoomBy(1 / zoomStep); });
    add("Actual size", {Qt::Key_0}, [this] { view_->zoomBy(1 / view_->camera().zoom); });
    leave_ = add("Leave this function", {Qt::Key_Backspace},
                 [this] { showGraph(path_[path_.size() - 2]); });
}

void GraphPanel::fillMenu(QMenu& menu) const {
    menu.addActions(view_->actions());
}

void GraphPanel::startOver() {
    appearance_->setScene(nullptr);
    visits_.clear();
    path_.clear();
    if (session_.model()) {
        showGraph(mainGraph);
        // So that Space and the arrows work at once. The window shows the panel after this.
        QMetaObject::invokeMethod(view_, qOverload<>(&QWidget::setFocus), Qt::QueuedConnection);
    } else {
        view_->setPlaceholder("Open a model to see its graph.");
        showPath();
    }
}

void GraphPanel::followSelection() {
    if (const NodeRef node = session_.selection().owner(); node.isValid()) {
        showGraph(node.graph);
        if (appearance_->scene()) {
            view_->reveal(appearance_->selectedBox());
        }
    }
}

void GraphPanel::showGraph(GraphId graph) {
    if (!path_.empty() && path_.back() == graph) {
        return;
    }
    if (const ScenePtr& scene = appearance_->scene()) {
        visits_[scene->graph].camera = view_->camera();
    }
    leadPathTo(graph);
    *cancelled_ = true;
    session_.cancel(this, "layout");
    if (const auto visit = visits_.find(graph); visit != visits_.end()) {
        present(visit->second);
        return;
    }

    present({});
    view_->setPlaceholder("Laying out the graph…");
    cancelled_ = std::make_shared<std::atomic<bool>>();
    session_.inBackground(
        this, "layout",
        [model = session_.model(), graph, cancelled = cancelled_] {
            return makeScene(model, graph, [&] { return cancelled->load(); });
        },
        [this, graph](ScenePtr scene) {
            present(visits_[graph] = {std::move(scene)});
            view_->reveal(appearance_->selectedBox());
        },
        [this](const Error& error) { view_->setPlaceholder(formatSentence(error.cause())); });
}

void GraphPanel::present(const Visit& visit) {
    appearance_->setScene(visit.scene);
    view_->showScene(visit.camera);
    showPath();
}

/// Goes back along the path to the graph itself, or to one that calls it.
void GraphPanel::leadPathTo(GraphId graph) {
    const auto calls = [&](GraphId caller) {
        const auto visit = visits_.find(caller);
        return visit != visits_.end() &&
               std::ranges::binary_search(visit->second.scene->callees, graph);
    };
    if (const auto earlier = std::ranges::find(path_, graph); earlier != path_.end()) {
        path_.erase(earlier, path_.end());
    } else {
        while (path_.size() > 1 && !calls(path_.back())) {
            path_.pop_back();
        }
    }
    path_.push_back(graph);
}

void GraphPanel::showPath() {
    while (const std::unique_ptr<QLayoutItem> item{crumbs_->takeAt(0)}) {
        // One of these may be the button that is being clicked.
        item->widget()->hide();
        item->widget()->deleteLater();
    }
    leave_->setEnabled(path_.size() > 1);
    const auto nameOf = [this](GraphId graph) {
        return graph == mainGraph ? "Model" : toQString(session_.model()->graphs[graph].name);
    };
    for (size_t depth = 0; depth + 1 < path_.size(); ++depth) {
        // Of a long path, the two ends are enough.
        if (depth == 0 || depth + 2 == path_.size()) {
            const QString name = nameOf(path_[depth]);
            QToolButton* crumb = theme::button(
                theme::plainCaption(fontMetrics().elidedText(name, Qt::ElideMiddle, crumbWidth)),
                "Back to " + name);
            crumb->setProperty("quiet", true);
            connect(crumb, &QToolButton::clicked, this,
                    [this, graph = path_[depth]] { showGraph(graph); });
            crumbs_->addWidget(crumb);
            const bool skips = depth == 0 && path_.size() > 3;
            crumbs_->addWidget(theme::label(skips ? "› … › " : "› ", theme::Role::FaintText));
        }
    }
    const bool inFunction = path_.size() > 1;
    auto* here = inFunction ? new theme::ElidedLabel(theme::Role::Text, theme::Font::Strong)
                            : new theme::ElidedLabel(theme::Role::MutedText);
    if (inFunction) {
        here->setText(nameOf(path_.back()));
    } else if (const ScenePtr& scene = appearance_->scene()) {
        here->setText(formatCount(scene->boxCount(), "node"));
    }
    crumbs_->addWidget(here, 1);
}

void GraphPanel::openBox(int box) {
    const std::vector<GraphId> callees =
        calleesOf(*session_.model(), appearance_->scene()->nodeOf(box));
    if (callees.empty()) {
        emit session_.panelRequested("Node");
    } else {
        // Of a loop's two functions, the body is the one worth a look.
        showGraph(*std::ranges::max_element(
            callees, {}, [this](GraphId graph) { return session_.model()->graphs[graph].size(); }));
    }
}

void GraphPanel::showMenu(int box, QPoint globalPosition) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(&session_, &Session::modelChanged, menu, &QMenu::close);
    if (box != noBox) {
        const NodeRef node = appearance_->scene()->refOf(box);
        session_.select({node.graph, node.node});
        addNodeActions(*menu, session_, node);
        menu->addSeparator();
        for (const GraphId callee : calleesOf(*session_.model(), session_.node(node))) {
            const QString name = toQString(session_.model()->graphs[callee].name);
            menu->addAction("Open " + theme::plainCaption(name), this,
                            [this, callee] { showGraph(callee); });
        }
        menu->addSeparator();
    }
    menu->addActions(view_->actions());
    menu->popup(globalPosition);
}

} // namespace kernelscope
