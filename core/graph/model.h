#pragma once

#include "core/graph/graph.h"

namespace kernelscope {

/// An index into Model::graphs.
using GraphId = int32_t;
constexpr GraphId mainGraph = 0;
constexpr GraphId noGraph = -1;

/// An input or output of the model, in the main graph.
struct Port {
    std::string name;
    TensorRef tensor;
    std::optional<DType> dtype;
    DeclaredShape shape;
    /// Of an input: the graph gives it a value if the user does not.
    bool hasDefault = false;
    /// Its other name, in the model's signature.
    std::string signatureKey;
};

/// Something wrong with a model that still lets it be drawn.
struct Problem {
    Error error;
    GraphId graph = mainGraph;
    NodeId node = noNode;
};

/// A model as its file states it. Immutable once read, and shared between threads.
class Model {
public:
    std::string path;
    /// "tfjs-graph-model", "graphdef".
    std::string format;
    std::string producer;

    /// The main graph, then the functions.
    std::vector<Graph> graphs = std::vector<Graph>(1);
    std::unordered_map<std::string, GraphId> functionIds;
    std::vector<Port> inputs;
    std::vector<Port> outputs;

    /// A graph that sets up tables before each run. Its results are the values of the main
    /// graph's `arguments`.
    GraphId initializer = noGraph;

    /// What the reader found. findProblems() adds what takes analysis.
    std::vector<Problem> problems;

    const Graph& main() const { return graphs.front(); }
    /// `noGraph` if there is none.
    GraphId findFunction(const std::string& name) const;
    /// The tensor that a user means by "node", "node:1" or a port's name. Refuses any other.
    TensorRef resolve(const std::string& name) const;

    /// Unique in this process and never reused, unlike an address or a path.
    int64_t id() const { return id_; }

private:
    static int64_t nextId();
    int64_t id_ = nextId();
};

using ModelPtr = std::shared_ptr<const Model>;

} // namespace kernelscope
