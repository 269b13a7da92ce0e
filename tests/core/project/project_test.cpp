#include "core/project/recovery.h"
#include "tests/support/debug_models.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/scratch_folder.h"

#include <QDir>
#include <QTest>

namespace kernelscope::testing {
namespace {

Project fullProject(const std::string& folder) {
    Project project{
        .modelPath = folder + "/models/model.json",
        .inputs = {{"image",
                    folder + "/café.png",
                    {{{-1, 1}}, {0.1, 0.2, 0.3}, {2}, true, Fit::Pad},
                    Shape{1, 8, 8, 3}},
                   {"mask", ":/samples/coffee.jpg"}},
        .onCpu = true,
        .breakpoints = {{.node = NodeName{"body", "add"}, .iteration = 3, .enabled = false},
                        {.op = "Log", .condition = Breakpoint::Condition::OutsideRange, .low = -6}},
        .watches = {{{"", "split"}, 1}},
        .shaders = {{"AddN", "mine\n"}},
        .target = NodeName{"", "split"},
        .maxIterations = 5'000'000'000,
        .seed = 7,
        .position = {Bookmark::Place::Node, {"body", "add"}, 3, 0, 1}};
    project.flags.assign("WEBGL_PACK=false");
    return project;
}

} // namespace

class ProjectTest : public QObject {
    Q_OBJECT

private slots:
    void keepsEverythingWhenItsFolderMoves() {
        const ScratchFolder scratch;
        makeFolder(scratch.path("old"));
        saveProject(fullProject(scratch.path("old")), scratch.path("old/work.json"));
        QVERIFY(QDir().rename(scratch.path("old").c_str(), scratch.path("new").c_str()));
        QVERIFY(isProjectFile(scratch.path("new/work.json")));
        QVERIFY(loadProject(scratch.path("new/work.json")) == fullProject(scratch.path("new")));
    }

    /// Every later version must open this text as it stands.
    void opensVersionOne() {
        const ScratchFolder scratch;
        const std::string path = scratch.write("one.ksproj", R"({
            "kernelscope_project": 1, "model": "models/model.json", "backend": "cpu",
            "inputs": [{"name": "image", "file": "café.png", "range": [-1, 1], "bgr": true,
                        "mean": [0.1, 0.2, 0.3], "std": [2], "fit": "pad", "shape": [1, 8, 8, 3]},
                       {"name": "mask", "file": ":/samples/coffee.jpg"}],
            "flags": {"WEBGL_PACK": "false"}, "max_iterations": 5000000000, "seed": 7,
            "breakpoints": [{"function": "body", "node": "add", "iteration": 3, "enabled": false},
                            {"op": "Log", "condition": "outside-range", "low": -6, "high": 1}],
            "watches": [{"node": "split", "port": 1}], "target": {"node": "split"},
            "shaders": {"AddN": "mine\n"},
            "position": {"at": "node", "function": "body", "node": "add", "occurrence": 3,
                         "call": 0, "pass": 1}})");
        QVERIFY(loadProject(path) == fullProject(scratch.path()));
    }

    void refusesWhatItCannotRead() {
        const ScratchFolder scratch;
        const auto load = [&](const char* text) { loadProject(scratch.write("p.ksproj", text)); };
        VERIFY_ERROR(load("{\"kernelscope_project\": 1, \"mod"), "p.ksproj: .*damaged");
        VERIFY_ERROR(load("[]"), "not a Kernelscope project");
        VERIFY_ERROR(load(R"({"kernelscope_project": 2, "model": "m"})"), "later version");
        VERIFY_ERROR(load(R"({"kernelscope_project": 1})"), "names no model");
        VERIFY_ERROR(load(R"({"kernelscope_project": 1, "model": "m", "watches": 3})"),
                     "watches.*wrong type");
        VERIFY_ERROR(load(R"({"kernelscope_project": 1, "model": "m", "flags": {"NOPE": "1"}})"),
                     "NOPE");
    }

    void aModelIsNoProject() {
        const ScratchFolder scratch;
        QVERIFY(!isProjectFile(scratch.write("m.pbtxt", textInput("kernelscope_project", {1}))));
        QVERIFY(!isProjectFile(scratch.path()));
    }

    void recoveryOffersOnlyWhatWasAbandoned() {
        const ScratchFolder scratch;
        Project project = fullProject(scratch.path());
        Recovery second(scratch.path("recovery"));
        {
            Recovery first(scratch.path("recovery"));
            first.save(project);
            QVERIFY(second.findAbandoned().empty());
        }
        QVERIFY(second.findAbandoned().empty());

        project.position = {};
        saveProject(project, scratch.path("recovery/crashed.ksproj"));
        QVERIFY(second.adopt(second.findAbandoned()) == project);
        QVERIFY(second.findAbandoned().empty());
    }
};

KERNELSCOPE_TEST(ProjectTest)

} // namespace kernelscope::testing

#include "project_test.moc"
