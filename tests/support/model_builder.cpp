#include "tests/support/model_builder.h"

namespace kernelscope::testing {
namespace {

TensorRef referenceTo(const Graph& graph, const std::string& name) {
    const size_t colon = name.find(':');
    return {graph.find(name.substr(0, colon)),
            colon == std::string::npos ? 0 : std::stoi(name.substr(colon + 1))};
}

} // namespace

Tensor floats(Shape shape, const std::vector<double>& values) {
    return Tensor::fromDoubles({DType::Float32, std::move(shape)}, values);
}

Tensor ints(Shape shape, const Ints& values) {
    return Tensor::fromInts({DType::Int32, std::move(shape)}, values);
}

ModelBuilder& ModelBuilder::node(const std::string& name, const std::string& op, Names inputs,
                                 const std::vector<Attributes::Entry>& attributes) {
    Node node{name, op};
    for (const auto& [key, value] : attributes) {
        node.attributes.set(key, value);
    }
    const NodeId id = model_.graphs.back().add(std::move(node));
    if (op == "Placeholder") {
        model_.inputs.push_back({name, {id}});
    }
    inputs_.back().push_back(std::move(inputs));
    return *this;
}

ModelBuilder& ModelBuilder::constant(const std::string& name, Tensor value) {
    node(name, "Const");
    model_.graphs.back().nodes.back().constant = std::make_shared<Constant>(std::move(value));
    return *this;
}

ModelBuilder& ModelBuilder::function(const std::string& name, const Names& arguments,
                                     Names results) {
    model_.functionIds[name] = static_cast<GraphId>(model_.graphs.size());
    model_.graphs.emplace_back().name = name;
    inputs_.emplace_back();
    results_.push_back(std::move(results));
    for (const std::string& argument : arguments) {
        model_.graphs.back().arguments.push_back(model_.graphs.back().size());
        node(argument, "_Arg");
    }
    return *this;
}

std::shared_ptr<Model> ModelBuilder::build() const {
    auto model = std::make_shared<Model>();
    model->graphs = model_.graphs;
    model->inputs = model_.inputs;
    model->functionIds = model_.functionIds;
    for (size_t id = 0; id < model->graphs.size(); ++id) {
        Graph& graph = model->graphs[id];
        for (NodeId node = 0; node < graph.size(); ++node) {
            for (const std::string& input : inputs_[id][node]) {
                if (input.starts_with('^')) {
                    graph.nodes[node].controlInputs.push_back(graph.find(input.substr(1)));
                } else {
                    graph.nodes[node].inputs.push_back(referenceTo(graph, input));
                }
            }
        }
        for (const std::string& result : results_[id]) {
            graph.results.push_back(referenceTo(graph, result));
        }
    }
    return model;
}

RunSetup Bench::setup(const ModelPtr& model, const Feeds& feeds,
                      const ModelBuilder::Names& fetches) const {
    RunSetup setup{.model = model, .flags = flags, .shaders = shaders};
    for (const auto& [name, value] : feeds) {
        setup.feeds.push_back({model->resolve(name), value});
    }
    for (const std::string& name : fetches) {
        setup.fetches.push_back(model->resolve(name));
    }
    return setup;
}

std::unique_ptr<Run> Bench::start(const ModelPtr& model, const Feeds& feeds,
                                  const std::string& fetch) {
    return std::make_unique<Run>(setup(model, feeds, {fetch}), *backend, orders,
                                 Run::Recording::Tensors);
}

std::unique_ptr<Run> Bench::record(const ModelPtr& model, const Feeds& feeds,
                                   const std::string& fetch) {
    std::unique_ptr<Run> run = start(model, feeds, fetch);
    run->complete();
    return run;
}

std::vector<double> Bench::compute(const ModelPtr& model, const Feeds& feeds,
                                   const std::string& fetch) {
    return Run(setup(model, feeds, {fetch}), *backend, orders).complete().front().value.toDoubles();
}

const Step& stepOf(const Run& run, const std::string& name) {
    const auto found =
        std::find_if(run.trace().rbegin(), run.trace().rend(), [&](const StepPtr& step) {
            return run.setup().model->graphs[step->graph].nodes[step->node].name == name;
        });
    require(found != run.trace().rend(), "'{}' took no step", name);
    return **found;
}

} // namespace kernelscope::testing
