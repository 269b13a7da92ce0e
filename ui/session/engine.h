#pragma once

#include "ui/session/session.h"

namespace kernelscope {

/// What the window shows of the engine.
struct EngineState {
    BackendKind backend = BackendKind::Gl;
    std::string renderer;
    /// Why OpenGL cannot be used, once it has been tried.
    std::optional<Error> glError;
    CacheSnapshots caches;
};

/// The backends, the order cache that they share, and the one run. Use it only on the engine
/// thread.
class Engine {
public:
    explicit Engine(std::function<std::unique_ptr<Backend>()> makeGl);

    /// Takes the CPU in place of an OpenGL that is missing.
    void choose(BackendKind wanted);
    void setFlags(const Flags& flags) { flags_.update(flags); }

    /// Ends the last run first, so that two never hold their tensors at once.
    Run& start(int id, RunSetup setup, BackendKind backend);
    /// Null once another run has taken its place.
    Run* run(int id) const { return id == runId_ ? run_.get() : nullptr; }
    /// Throws instead.
    Run& existingRun(int id) const;
    void endRun();
    /// Ends the run and frees the backends.
    void close();
    /// After a machine error, the next run gets a new OpenGL context.
    void distrustBackend() { renewGl_ = active_ == gl_.get(); }

    /// For work beside the run. Throws if there is no OpenGL.
    Backend& backend(BackendKind kind);
    /// Holds such work in place of the last, and frees it before any backend that it may use.
    void keep(std::shared_ptr<void> work) { kept_ = std::move(work); }

    /// Throws ShaderError.
    void checkShader(const std::string& name, const std::string& body);
    EngineState state() const;

private:
    /// Null if there is no OpenGL.
    Backend* gl();

    std::function<std::unique_ptr<Backend>()> makeGl_;
    std::unique_ptr<Backend> gl_;
    std::optional<Error> glError_;
    bool renewGl_ = false;
    std::unique_ptr<Backend> cpu_;
    Backend* active_ = nullptr;

    FlagRegistry flags_;
    OrderCache orders_;
    std::unique_ptr<Run> run_;
    int runId_ = 0;
    std::shared_ptr<void> kept_;
};

} // namespace kernelscope
