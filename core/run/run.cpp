#include "core/run/run.h"

#include "core/run/executor.h"

namespace kernelscope {
namespace {

OrderCache::Lookup lookUpPlan(const RunSetup& setup, OrderCache& orders) {
    std::vector<TensorRef> feeds(setup.feeds.size());
    std::ranges::transform(setup.feeds, feeds.begin(), &Feed::tensor);
    return orders.lookup(*setup.model, makePlanKey(*setup.model, feeds, setup.fetches));
}

std::unique_ptr<Recorder> makeRecorder(Backend& backend, const Flags& flags,
                                       Run::Recording recording) {
    if (recording == Run::Recording::Off) {
        return nullptr;
    }
    return std::make_unique<Recorder>(backend, flags, recording == Run::Recording::Tensors);
}

} // namespace

struct Run::State {
    State(RunSetup runSetup, Backend& runBackend, OrderCache& orders, Recording recording)
        : setup(std::move(runSetup)), backend(runBackend), lookup(lookUpPlan(setup, orders)),
          recorder(makeRecorder(backend, setup.flags, recording)),
          executor(setup, *lookup.plan, backend, recorder.get()) {}

    /// Another run may have used the backend since this one last did.
    void claimBackend() { backend.configure(setup.flags, setup.shaders); }
    History* history() const { return recorder ? recorder->history() : nullptr; }

    void step(const Interceptor& intercept = {}) {
        try {
            executor.step(intercept);
        } catch (const Error& error) {
            failure = error;
            // A shader may have met the first fault, and later nodes only its consequences.
            backend.finish();
            throw;
        }
    }

    RunSetup setup;
    Backend& backend;
    OrderCache::Lookup lookup;
    std::unique_ptr<Recorder> recorder;
    Executor executor;
    std::optional<Error> failure;
};

Run::Run(RunSetup setup, Backend& backend, OrderCache& orders, Recording recording)
    : state_(std::make_unique<State>(std::move(setup), backend, orders, recording)) {
    backend.releaseUnusedWeights();
}

Run::~Run() = default;

const RunSetup& Run::setup() const {
    return state_->setup;
}

const PlanPtr& Run::plan() const {
    return state_->lookup.plan;
}

bool Run::hitOrderCache() const {
    return state_->lookup.hit;
}

const RunCounters& Run::counters() const {
    return state_->executor.counters();
}

bool Run::finished() const {
    return state_->executor.finished();
}

void Run::step(const Interceptor& intercept) {
    if (!finished()) {
        state_->claimBackend();
        state_->step(intercept);
    }
}

std::vector<Fetched> Run::complete(WithoutValue withoutValue) {
    if (state_->failure) {
        throw Error(*state_->failure);
    }
    state_->claimBackend();
    while (!finished()) {
        state_->step();
    }
    state_->backend.finish();

    std::vector<Fetched> fetched;
    const std::vector<TensorRef>& planned = plan()->key.fetches;
    for (const TensorRef tensor : setup().fetches) {
        const Value& value =
            state_->executor.fetches()[std::ranges::lower_bound(planned, tensor) - planned.begin()];
        if (withoutValue == WithoutValue::LeaveOut && (value.isDead() || isHandle(value.dtype()))) {
            continue;
        }
        try {
            require(!value.isDead(),
                    "output {} has no value: the node has no such output, or it "
                    "lies on a branch that was not taken",
                    tensor.port);
            fetched.push_back({tensor, value.read()});
        } catch (const Error& error) {
            throw error.atNode(setup().model->main().nodes[tensor.node].name);
        }
    }
    for (const auto& [tensor, value] : state_->executor.computedTensors()) {
        if (!std::ranges::binary_search(planned, tensor)) {
            fetched.push_back({tensor, value});
        }
    }
    return fetched;
}

const Trace& Run::trace() const {
    static const Trace empty;
    return state_->recorder ? state_->recorder->trace() : empty;
}

Tensor Run::tensor(const TensorRecord& record) {
    require(state_->history() != nullptr, "the run does not record its tensors");
    state_->claimBackend();
    return state_->history()->tensor(record);
}

int64_t Run::historyBytes() const {
    return state_->history() ? state_->history()->bytes() : 0;
}

std::optional<std::pair<int, int>> Run::producerOf(BufferId buffer) const {
    const Provenance* provenance =
        state_->history() ? state_->history()->provenanceOf(buffer) : nullptr;
    return provenance ? std::optional(std::pair(provenance->step, provenance->call)) : std::nullopt;
}

} // namespace kernelscope
