#pragma once

#include "core/run/run.h"

#include <QCommandLineParser>

namespace kernelscope {

/// --backend, --flag, --shader and --max-iterations.
QList<QCommandLineOption> engineOptions();

/// Refuses a name that no shader has.
void checkShaderName(const std::string& name);

/// OpenGL, or with a notice the CPU.
std::unique_ptr<Backend> makeDefaultBackend();

class EngineChoices {
public:
    /// Refuses a bad option at once, whichever the backend.
    explicit EngineChoices(const QCommandLineParser& arguments);

    /// With no model, feeds or fetches yet.
    const RunSetup& setup() const { return setup_; }
    /// Refuses a shader that does not compile.
    std::unique_ptr<Backend> makeBackend() const;

private:
    void addShader(const QString& assignment);
    void checkShaders(Backend& backend) const;

    RunSetup setup_;
    /// Empty for the default.
    std::string backend_;
    std::map<std::string, std::string> shaderPaths_;
};

} // namespace kernelscope
