#pragma once

#include "ui/graph/camera.h"
#include "ui/graph/scene.h"

#include <QWidget>

#include <atomic>
#include <map>

class QHBoxLayout;

class QMenu;

namespace kernelscope {

class GraphView;
class RunAppearance;
class Session;

/// The graph, or the function that holds the selected node, with a path back from there.
class GraphPanel : public QWidget {
    Q_OBJECT

public:
    explicit GraphPanel(Session& session, QWidget* parent = nullptr);
    ~GraphPanel() override;

    /// Each node's own error and its thumbnail, for while the nodes are coloured by error.
    void showComparison(std::map<NodeRef, double> errors, double tolerance,
                        std::function<QImage(NodeRef)> thumbnails);
    /// By those errors, or else by op kind again.
    void colourByError(bool byError);

    /// Adds the commands that move about the graph.
    void fillMenu(QMenu& menu) const;

signals:
    /// The first frame that shows a laid-out graph has been painted: once for each graph shown.
    void graphShown();

private:
    /// A graph that has been shown, and from where.
    struct Visit {
        ScenePtr scene;
        std::optional<Camera> camera;
    };

    QLayout* makeToolRow();
    void addActions();
    void startOver();
    void followSelection();
    void showGraph(GraphId graph);
    void present(const Visit& visit);
    void leadPathTo(GraphId graph);
    void showPath();
    void openBox(int box);
    void showMenu(int box, QPoint globalPosition);

    Session& session_;
    RunAppearance* appearance_;
    GraphView* view_;
    QHBoxLayout* crumbs_ = nullptr;
    QAction* leave_ = nullptr;

    /// From the main graph through its calls to the one that is shown, or being laid out.
    std::vector<GraphId> path_;
    std::map<GraphId, Visit> visits_;
    std::shared_ptr<std::atomic<bool>> cancelled_ = std::make_shared<std::atomic<bool>>();
};

} // namespace kernelscope
