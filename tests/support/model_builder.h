#pragma once

#include "core/cpu/cpu_backend.h"
#include "core/run/run.h"

namespace kernelscope::testing {

Tensor floats(Shape shape, const std::vector<double>& values);
Tensor ints(Shape shape, const Ints& values);

/// Builds a model in memory. Inputs are named as in a GraphDef: "node", "node:1" or "^node", and
/// may name a node that is added later.
class ModelBuilder {
public:
    using Names = std::vector<std::string>;

    ModelBuilder& node(const std::string& name, const std::string& op, Names inputs = {},
                       const std::vector<Attributes::Entry>& attributes = {});
    ModelBuilder& input(const std::string& name) { return node(name, "Placeholder"); }
    ModelBuilder& constant(const std::string& name, Tensor value);
    /// The nodes that follow belong to this function.
    ModelBuilder& function(const std::string& name, const Names& arguments, Names results);

    std::shared_ptr<Model> build() const;

private:
    Model model_;
    std::vector<std::vector<Names>> inputs_{{}};
    std::vector<Names> results_{{}};
};

/// A backend and an order cache to run models on.
class Bench {
public:
    using Feeds = std::map<std::string, Tensor>;

    explicit Bench(std::unique_ptr<Backend> backend = makeCpuBackend())
        : backend(std::move(backend)) {}

    RunSetup setup(const ModelPtr& model, const Feeds& feeds,
                   const ModelBuilder::Names& fetches) const;
    /// A run that records its tensors, before its first step.
    std::unique_ptr<Run> start(const ModelPtr& model, const Feeds& feeds, const std::string& fetch);
    /// The same, after its last.
    std::unique_ptr<Run> record(const ModelPtr& model, const Feeds& feeds,
                                const std::string& fetch);
    /// With no recording.
    std::vector<double> compute(const ModelPtr& model, const Feeds& feeds,
                                const std::string& fetch);

    std::unique_ptr<Backend> backend;
    OrderCache orders{100};
    Flags flags;
    ShaderOverrides shaders;
};

/// The last step of the node with that name.
const Step& stepOf(const Run& run, const std::string& name);

} // namespace kernelscope::testing
