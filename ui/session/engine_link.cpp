#include "ui/session/engine_link.h"

namespace kernelscope {

EngineLink::EngineLink(Requests& requests, std::function<std::unique_ptr<Backend>()> makeGl)
    : requests_(requests), engine_(std::make_unique<Engine>(std::move(makeGl))) {}

EngineLink::~EngineLink() {
    // The backends go on their own thread. Their factory, which may hold a surface, goes here.
    requests_.shutDown([this] { engine_->close(); });
}

void EngineLink::post(QObject* receiver, const std::string& kind,
                      std::function<Requests::Answer(Engine&)> work, Requests::Failure failed) {
    auto job = [this, work = std::move(work)] {
        Requests::Answer answer = work(*engine_);
        return [this, answer = std::move(answer), state = engine_->state()]() mutable {
            update(std::move(state));
            if (answer) {
                answer();
            }
        };
    };
    requests_.post(Requests::Lane::Engine, receiver, kind, std::move(job), std::move(failed));
}

void EngineLink::postToRun(int id, QObject* receiver, const std::string& kind,
                           std::function<Requests::Answer(Run&)> work, Requests::Failure failed) {
    auto job = [this, id, work = std::move(work)] {
        Run* run = engine_->run(id);
        return run != nullptr ? work(*run) : nullptr;
    };
    requests_.post(Requests::Lane::Engine, receiver, kind, std::move(job), std::move(failed));
}

void EngineLink::update(EngineState state) {
    const EngineState before = std::exchange(state_, std::move(state));
    if (state_.glError && !before.glError) {
        emit glFoundMissing(*state_.glError);
    }
    if (state_.renderer != before.renderer ||
        state_.glError.has_value() != before.glError.has_value()) {
        emit backendChanged();
    }
    emit cachesChanged();
}

} // namespace kernelscope
