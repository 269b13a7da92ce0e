// Times the layout of each model given, and the slowest repaint of the window's graph at every
// zoom from one node to the whole. It then runs the model and times each panel's catching up.

#include "tests/ui/support/test_window.h"
#include "ui/graph/graph_view.h"
#include "ui/graph/run_appearance.h"
#include "ui/session/run_controller.h"
#include "ui/shell/dock_area.h"

#include <QApplication>

#include <ctime>

namespace kernelscope {
namespace {

/// Of this thread's CPU time, which other work on the machine does not disturb.
template <typename Work>
double millisecondsOf(Work work) {
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
    };
    const double start = now();
    work();
    return now() - start;
}

double slowestFrame(GraphView& view, const Scene& scene) {
    const QRectF& bounds = scene.layout.bounds;
    const double whole = Camera::fitting(bounds, view.size()).zoom;
    double slowest = 0;
    for (Camera camera{scene.layout.boxes[scene.boxCount() / 2].center()}; camera.zoom > whole / 2;
         camera.zoom /= 1.5) {
        view.showScene(camera);
        slowest = std::max(slowest, millisecondsOf([&] { view.repaint(); }));
    }
    return slowest;
}

void measure(const QString& path) {
    testing::TestWindow ui({.withGl = false});
    ui.window.resize(1600, 1000);
    ui.window.docks().setWorkspace(Workspace::Inspect);
    ui.open(path);
    auto* view = ui.find<GraphView>();
    const ScenePtr scene = ui.find<RunAppearance>()->scene();
    require(scene && scene->boxCount() > 0, "{} has no graph to show", path.toStdString());
    fmt::print("{}: {} boxes, {} crossings\n", path.toStdString(), scene->boxCount(),
               scene->layout.crossings);
    fmt::print("  layout and indices {:.1f} ms\n",
               millisecondsOf([&] { makeScene(scene->model, mainGraph); }));
    fmt::print("  slowest frame {:.1f} ms\n", slowestFrame(*view, *scene));

    ui.window.docks().setWorkspace(Workspace::Debug);
    ui.session.controller().run();
    ui.settle();
    for (const char* panel : {"Node", "Kernel", "Timeline", "Memory"}) {
        const double shown = millisecondsOf([&] { ui.panel(panel); });
        const double stepped = millisecondsOf([&] { ui.press(Qt::Key_F7); });
        fmt::print("  {}: shown in {:.1f} ms, a step back {:.1f} ms\n", panel, shown, stepped);
        ui.press(Qt::Key_F10);
    }
}

} // namespace
} // namespace kernelscope

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    try {
        for (const QString& path : QApplication::arguments().mid(1)) {
            kernelscope::measure(path);
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
    return 0;
}
