#pragma once

#include "ui/session/engine.h"
#include "ui/session/requests.h"

namespace kernelscope {

/// The GUI thread's side of the engine: it sends work there, and keeps the state last reported.
class EngineLink : public QObject {
    Q_OBJECT

public:
    EngineLink(Requests& requests, std::function<std::unique_ptr<Backend>()> makeGl);
    ~EngineLink() override;

    /// As Requests::post. state() is brought up to date before the answer is given.
    void post(QObject* receiver, const std::string& kind,
              std::function<Requests::Answer(Engine&)> work, Requests::Failure failed = {});
    /// For work that only reads the run with this id. It is dropped if there is no such run.
    void postToRun(int id, QObject* receiver, const std::string& kind,
                   std::function<Requests::Answer(Run&)> work, Requests::Failure failed);

    const EngineState& state() const { return state_; }

signals:
    void backendChanged();
    void cachesChanged();
    void glFoundMissing(const kernelscope::Error& error);

private:
    void update(EngineState state);

    Requests& requests_;
    std::unique_ptr<Engine> engine_;
    EngineState state_;
};

} // namespace kernelscope
