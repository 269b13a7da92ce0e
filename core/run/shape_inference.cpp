#include "core/run/shape_inference.h"

#include "core/cpu/kernels.h"
#include "core/ops/op_table.h"
#include "core/plan/topological_order.h"

namespace kernelscope {
namespace {

/// Shapes, axes and paddings are far smaller than this.
constexpr int64_t largestEvaluated = 256;

/// Answers kernel calls with shapes, and with elements too where they are few and known.
class ShapeSink final : public KernelSink {
public:
    Value unknown(const TensorSpec& spec) { return {spec, std::make_shared<Buffer>(ledger_, 0)}; }

    Value constant(Tensor tensor) override {
        Value value = unknown(tensor.spec());
        if (tensor.count() <= largestEvaluated) {
            value.buffer().host = std::move(tensor);
        }
        return value;
    }

    Values dispatch(const Kernel& kernel, const Values& inputs) override {
        const auto* routine = std::get_if<kernel::Routine>(&kernel);
        if (routine != nullptr && !routine->result) {
            return evaluate(*routine, inputs);
        }
        const TensorSpec output = routine ? *routine->result : outputSpec(kernel, specsOf(inputs));
        output.checkLimits();
        if (kernel::isAlias(kernel, inputs.size())) {
            return {Value(output, inputs.front().sharedBuffer())};
        }
        const bool known = output.shape.count() <= largestEvaluated &&
                           std::ranges::all_of(inputs, [](const Value& input) {
                               return input.buffer().host.has_value();
                           });
        if (!known) {
            return {unknown(output)};
        }
        return routine ? evaluate(*routine, inputs)
                       : Values{constant(cpu::compute(kernel, inputs, output))};
    }

    // What a container holds depends on the order and the number of the nodes that write it.
    Value handle(DType /*dtype*/, std::shared_ptr<Container> /*container*/) override {
        throw ValueUnknown();
    }
    std::shared_ptr<Container>& shared(const std::string& /*name*/) override {
        throw ValueUnknown();
    }
    uint64_t seed() override { return 0; }

private:
    Values evaluate(const kernel::Routine& routine, const Values& inputs) {
        std::vector<Tensor> tensors(inputs.size());
        std::ranges::transform(inputs, tensors.begin(), &Value::read);
        Values outputs;
        for (Tensor& output : routine.compute(tensors)) {
            outputs.push_back(constant(std::move(output)));
        }
        return outputs;
    }

    std::shared_ptr<Ledger> ledger_ = std::make_shared<Ledger>();
};

class ShapeWalk {
public:
    ShapeWalk(const Model& model, const std::map<TensorRef, TensorSpec>& inputs)
        : model_(model), inputs_(inputs), values_(model.main().size()),
          conditional_(model.main().size()) {
        for (const Port& port : model.inputs) {
            if (port.dtype && port.shape && port.shape->isFixed()) {
                inputs_.try_emplace(port.tensor, TensorSpec{*port.dtype, *port.shape});
            }
        }
    }

    InferredShapes run() {
        InferredShapes shapes;
        shapes.outputs.resize(values_.size());
        for (const NodeId id : topologicalOrder(model_).nodes) {
            const Node& node = model_.main().nodes[id];
            try {
                values_[id] = outputsOf(id, node);
            } catch (const ValueUnknown&) {
                continue;
            } catch (const std::exception&) {
                // A node on a branch may never be asked to run with these inputs.
                if (!conditional_[id] && !node.constant) {
                    shapes.mismatches.push_back({currentError().atNode(node.name), mainGraph, id});
                }
            }
            shapes.outputs[id] = specsOf(values_[id]);
        }
        return shapes;
    }

private:
    Values outputsOf(NodeId id, const Node& node) {
        if (const auto given = inputs_.find({id, 0}); given != inputs_.end()) {
            return {sink_.unknown(given->second)};
        }
        const OpDefinition* op = findOp(model_, node);
        conditional_[id] = (op != nullptr && op->role == Role::Switch) ||
                           std::ranges::any_of(node.controlInputs, [&](NodeId control) {
                               return control != noNode && conditional_[control];
                           });
        Values inputs;
        for (const auto [producer, port] : node.inputs) {
            if (producer == noNode || port >= std::ssize(values_[producer])) {
                return {};
            }
            inputs.push_back(values_[producer][port]);
            conditional_[id] = conditional_[id] || conditional_[producer];
        }
        if (op == nullptr || node.defect) {
            return {};
        }
        if (node.constant) {
            const TensorSpec& spec = node.constant->spec();
            return {spec.shape.count() <= largestEvaluated ? sink_.constant(node.constant->value())
                                                           : sink_.unknown(spec)};
        }
        if (op->role == Role::Lowered) {
            OpContext context(node, inputs, sink_);
            return op->lower(context);
        }
        return inputs.empty() ? Values() : routed(op->role, inputs);
    }

    Values routed(Role role, const Values& inputs) {
        const Value& first = inputs.front();
        const auto likeFirst = [&](const Value& input) { return input.spec() == first.spec(); };
        if (role == Role::Merge && std::ranges::all_of(inputs, likeFirst)) {
            return {sink_.unknown(first.spec()), sink_.unknown({DType::Int32, {}})};
        }
        if (role == Role::Switch) {
            return {first, first};
        }
        return role == Role::Enter ? inputs : Values();
    }

    const Model& model_;
    std::map<TensorRef, TensorSpec> inputs_;
    ShapeSink sink_;
    std::vector<Values> values_;
    std::vector<bool> conditional_;
};

} // namespace

const TensorSpec* InferredShapes::find(TensorRef tensor) const {
    const bool known = tensor.node >= 0 && tensor.node < std::ssize(outputs) &&
                       tensor.port < std::ssize(outputs[tensor.node]);
    return known ? &outputs[tensor.node][tensor.port] : nullptr;
}

InferredShapes inferShapes(const Model& model, const std::map<TensorRef, TensorSpec>& inputs) {
    return ShapeWalk(model, inputs).run();
}

} // namespace kernelscope
