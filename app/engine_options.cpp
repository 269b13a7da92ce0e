#include "app/engine_options.h"

#include "app/input_options.h"
#include "app/terminal.h"
#include "core/cpu/cpu_backend.h"
#include "core/support/files.h"
#include "gpu/gl_backend.h"

#include <fmt/format.h>

namespace kernelscope {

void checkShaderName(const std::string& name) {
    const std::vector<std::string> names = shaderNames();
    require(std::ranges::count(names, name) > 0, "there is no kernel '{}'; use one of {}", name,
            fmt::join(names, ", "));
}

std::unique_ptr<Backend> makeDefaultBackend() {
    try {
        return makeHeadlessGlBackend();
    } catch (const Error& error) {
        notify(fmt::format("running on the CPU instead of OpenGL: {}", error.what()));
        return makeCpuBackend();
    }
}

QList<QCommandLineOption> engineOptions() {
    QStringList flags;
    for (const FlagDefinition& flag : flagDefinitions()) {
        flags << QString::fromUtf8(QByteArrayView(flag.name));
    }
    return {
        {"backend", "gl or cpu. Default: gl, or cpu where OpenGL 4.3 is missing.", "NAME"},
        {"flag", "Set a flag. Repeatable. The flags: " + flags.join(", ") + ".", "NAME=VALUE"},
        {"shader", "Replace a kernel's GLSL body. Repeatable.", "KERNEL=FILE"},
        {"max-iterations",
         QString("Stop a loop that runs longer. Default: %1.").arg(limits::defaultLoopIterations),
         "N"},
    };
}

EngineChoices::EngineChoices(const QCommandLineParser& arguments)
    : backend_(arguments.value("backend").toStdString()) {
    require(!arguments.isSet("backend") || backend_ == "gl" || backend_ == "cpu",
            "--backend must be gl or cpu, not '{}'", backend_);
    for (const QString& assignment : arguments.values("flag")) {
        setup_.flags.assign(assignment.toStdString());
    }
    for (const QString& assignment : arguments.values("shader")) {
        addShader(assignment);
    }
    setup_.maxIterations = parseCount(arguments, "max-iterations", 1, setup_.maxIterations);
}

void EngineChoices::addShader(const QString& assignment) {
    const std::string name = assignment.section('=', 0, 0).toStdString();
    const std::string path = assignment.section('=', 1).toStdString();
    require(!path.empty(), "--shader needs KERNEL=FILE, such as FlipLeftRight=mine.glsl");
    checkShaderName(name);
    setup_.shaders[name] = readText(path);
    shaderPaths_[name] = path;
}

std::unique_ptr<Backend> EngineChoices::makeBackend() const {
    std::unique_ptr<Backend> backend = backend_ == "cpu"  ? makeCpuBackend()
                                       : backend_ == "gl" ? makeHeadlessGlBackend()
                                                          : makeDefaultBackend();
    checkShaders(*backend);
    return backend;
}

void EngineChoices::checkShaders(Backend& backend) const {
    if (!setup_.shaders.empty() && !backend.usesShaders()) {
        notify("--shader has no effect on the CPU backend");
        return;
    }
    backend.configure(setup_.flags, {});
    for (const auto& shader : setup_.shaders) {
        withFileNamed(shaderPaths_.at(shader.first),
                      [&] { backend.checkShader(shader.first, shader.second); });
    }
}

} // namespace kernelscope
