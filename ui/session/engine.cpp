#include "ui/session/engine.h"

#include "core/cpu/cpu_backend.h"

namespace kernelscope {

Engine::Engine(std::function<std::unique_ptr<Backend>()> makeGl)
    : makeGl_(std::move(makeGl)), orders_(flags_.flags().value(Flag::OrderCacheEntries)) {
    flags_.onChange(Flag::OrderCacheEntries,
                    [this](int64_t entries) { orders_.setCapacity(entries); });
}

Backend* Engine::gl() {
    if (!gl_ && !glError_) {
        try {
            require(makeGl_ != nullptr, "OpenGL 4.3 is not available");
            gl_ = makeGl_();
        } catch (...) {
            glError_ = currentError();
        }
    }
    return gl_.get();
}

Backend& Engine::backend(BackendKind kind) {
    if (kind == BackendKind::Gl) {
        return gl() != nullptr ? *gl_ : throw Error(*glError_);
    }
    if (!cpu_) {
        cpu_ = makeCpuBackend();
    }
    return *cpu_;
}

void Engine::choose(BackendKind wanted) {
    active_ = wanted == BackendKind::Gl ? gl() : nullptr;
    if (active_ == nullptr) {
        active_ = &backend(BackendKind::Cpu);
    }
}

Run& Engine::start(int id, RunSetup setup, BackendKind backend) {
    endRun();
    if (std::exchange(renewGl_, false)) {
        kept_.reset();
        gl_.reset();
    }
    choose(backend);
    setFlags(setup.flags);
    run_ = std::make_unique<Run>(std::move(setup), *active_, orders_, Run::Recording::Tensors);
    runId_ = id;
    return *run_;
}

Run& Engine::existingRun(int id) const {
    require(run(id) != nullptr, "the run could not be started");
    return *run_;
}

void Engine::endRun() {
    run_.reset();
    for (Backend* backend : {gl_.get(), cpu_.get()}) {
        if (backend != nullptr) {
            backend->releaseUnusedWeights();
        }
    }
}

void Engine::close() {
    run_.reset();
    kept_.reset();
    active_ = nullptr;
    gl_.reset();
    cpu_.reset();
}

void Engine::checkShader(const std::string& name, const std::string& body) {
    if (gl() == nullptr) {
        throw ShaderError(glError_->cause(), 0);
    }
    gl_->checkShader(name, body);
}

EngineState Engine::state() const {
    EngineState state{.glError = glError_};
    state.caches.orders = orders_.snapshot();
    state.caches.historyBytes = run_ ? run_->historyBytes() : 0;
    if (active_ != nullptr) {
        state.backend = active_ == gl_.get() ? BackendKind::Gl : BackendKind::Cpu;
        state.renderer = active_->renderer();
        state.caches.backend = active_->caches();
        state.caches.weightBytes = active_->weightBytes();
    }
    return state;
}

} // namespace kernelscope
