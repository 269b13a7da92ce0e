// Times a whole comparison of CPU against OpenGL beside one plain run of each.

#include "core/compare/comparison.h"
#include "core/cpu/cpu_backend.h"
#include "core/formats/open_model.h"
#include "core/input/inputs.h"
#include "core/support/stopwatch.h"
#include "gpu/gl_backend.h"

#include <QCoreApplication>

namespace kernelscope {
namespace {

/// After one untimed call, which compiles the programs.
double medianMilliseconds(const std::function<void()>& work) {
    work();
    std::vector<double> times(9);
    for (double& time : times) {
        const Stopwatch stopwatch;
        work();
        time = stopwatch.milliseconds();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void measure(const std::string& path) {
    RunSetup setup{openModel(path)};
    for (const Port& output : setup.model->outputs) {
        setup.fetches.push_back(output.tensor);
    }
    setup.feeds = feedsOf(prepareInputs(*setup.model, {}, setup.fetches, {}));
    const std::unique_ptr<Backend> cpu = makeCpuBackend();
    const std::unique_ptr<Backend> gl = makeHeadlessGlBackend();
    OrderCache orders(1);

    const double onCpu = medianMilliseconds([&] { Run(setup, *cpu, orders).complete(); });
    const double onGl = medianMilliseconds([&] { Run(setup, *gl, orders).complete(); });
    const double compared = medianMilliseconds([&] {
        Comparison comparison({"CPU", setup, cpu.get()}, {"OpenGL", setup, gl.get()}, orders);
        while (!comparison.finished()) {
            comparison.step();
        }
    });
    fmt::print(
        "{}: comparison {:.0f} ms, {:.2f} times CPU {:.0f} ms + OpenGL {:.0f} ms (target 4)\n",
        path, compared, compared / (onCpu + onGl), onCpu, onGl);
}

} // namespace
} // namespace kernelscope

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    try {
        kernelscope::require(argc > 1, "usage: compare_benchmark MODEL...");
        for (const char* path : std::span(argv, argc).subspan(1)) {
            kernelscope::measure(path);
        }
    } catch (const std::exception& error) {
        qCritical("%s", error.what());
        return 1;
    }
    return 0;
}
