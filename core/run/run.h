#pragma once

#include "core/run/backend.h"
#include "core/support/limits.h"

namespace kernelscope {

struct Feed {
    TensorRef tensor;
    Tensor value;
};

/// "What if": one execution of a node gives this value in place of the one that it computed.
struct Replacement {
    GraphId graph = mainGraph;
    TensorRef tensor;
    int occurrence = 0;
    Tensor value;
};

/// Everything that decides a run's results. Changing any of it starts another run.
struct RunSetup {
    ModelPtr model;
    std::vector<Feed> feeds;
    std::vector<TensorRef> fetches;
    /// Also fetches every tensor that the main graph computes on the way to the fetches; a loop's
    /// are from its last trip.
    bool fetchAll = false;
    Flags flags;
    ShaderOverrides shaders;
    std::vector<Replacement> replacements;
    int64_t maxIterations = limits::defaultLoopIterations;
    uint64_t seed = 0;
};

struct RunCounters {
    int64_t nodes = 0;
    int64_t kernelCalls = 0;
    int64_t shaderPasses = 0;
    /// Op → nodes whose values the OpenGL backend had the CPU compute.
    std::map<std::string, int64_t> hostOps;
};

struct Fetched {
    TensorRef tensor;
    Tensor value;
};

/// Is given a step's place (its graph, node, position, scope and occurrence) and its values.
using Interceptor = std::function<void(const Step& place, const Values& inputs, Values& outputs)>;

/// One execution of a model, node by node. The backend must outlive it, and it stays on the
/// backend's thread. Several runs may share a backend.
class Run {
public:
    enum class Recording {
        Off,     ///< Fastest: no trace, no waiting, no reading back.
        Steps,   ///< A trace with times.
        Tensors, ///< And every tensor, within the history budget.
    };

    /// What becomes of a fetch that is a handle, or lies on a branch that was not taken.
    enum class WithoutValue { Refuse, LeaveOut };

    Run(RunSetup setup, Backend& backend, OrderCache& orders, Recording recording = Recording::Off);
    ~Run();

    const RunSetup& setup() const;
    const PlanPtr& plan() const;
    bool hitOrderCache() const;
    const RunCounters& counters() const;

    /// Whether all nodes have run, or one has failed.
    bool finished() const;
    /// Runs one node, which adds one step to the trace. A failure is recorded, then thrown.
    /// If the node is alive, `intercept` may change its outputs before anything reads them.
    void step(const Interceptor& intercept = {});
    /// Runs what remains and reads the fetches back, in the order of RunSetup::fetches, followed
    /// by the others for `fetchAll`.
    std::vector<Fetched> complete(WithoutValue withoutValue = WithoutValue::Refuse);

    const Trace& trace() const;
    /// The elements of a recorded tensor. One that the history has dropped is computed again.
    Tensor tensor(const TensorRecord& record);
    int64_t historyBytes() const;
    /// The step and the call in it that computed a recorded buffer; none for an input or a weight.
    std::optional<std::pair<int, int>> producerOf(BufferId buffer) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace kernelscope
