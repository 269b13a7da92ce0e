#include "core/ops/tensorflow/conventions.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

OpDefinition executed(std::string_view name, Role role, std::string_view summary,
                      std::string_view inputNames) {
    return {name, OpKind::Control, summary, inputNames, {}, role};
}

Values lowerIdentity(OpContext& op) {
    return op.sink().dispatch(kernel::Identity{}, op.inputs());
}

Values lowerIdentityN(OpContext& op) {
    Values outputs;
    for (const Value& input : op.inputs()) {
        outputs.push_back(op.sink().call(kernel::Identity{}, {input}));
    }
    return outputs;
}

Values lowerNoOp(OpContext& /*op*/) {
    return {};
}

Values lowerPrint(OpContext& op) {
    return {op.sink().call(kernel::Identity{}, {op.input(0)})};
}

Values lowerEnsureShape(OpContext& op) {
    const auto declared = op.attribute<DeclaredShape>("shape");
    if (declared) {
        require(declared->admits(op.input(0).shape()), "shape {} is not the expected {}",
                op.input(0).shape(), *declared);
    }
    return lowerIdentity(op);
}

Values lowerAssert(OpContext& op) {
    require(op.input(0).spec() == TensorSpec{DType::Bool, {}},
            "the condition must be one bool, not {}", toLabel(op.input(0).spec()));
    const auto shown = op.attribute<int64_t>("summarize", 3);
    const auto check = [shown](const std::vector<Tensor>& inputs) {
        if (inputs.front().number(0) != 0) {
            return std::vector<Tensor>();
        }
        std::string details;
        for (const Tensor& data : std::span(inputs).subspan(1)) {
            const int64_t count = shown < 0 ? data.count() : std::min(shown, data.count());
            for (int64_t index = 0; index < count; ++index) {
                details += " " + data.text(index);
            }
            details += count < data.count() ? " …" : "";
        }
        refuse("the assertion failed:{}", details);
    };
    return op.sink().dispatch(kernel::Routine{"Assert", check}, op.inputs());
}

Values lowerCheckNumerics(OpContext& op) {
    const Value finite =
        reshape(op, unary(op, UnaryOp::IsFinite, op.input(0)), {op.input(0).count()});
    const auto check = [message = op.attribute<std::string>("message", "")](const auto& inputs) {
        require(inputs[0].number(0) != 0, "the tensor holds NaN or infinity: {}", message);
        return std::vector<Tensor>();
    };
    op.sink().dispatch(kernel::Routine{"Assert", check},
                       {op.sink().call(kernel::Reduce{ReduceOp::All, 0}, {finite})});
    return {op.input(0)};
}

} // namespace

OpFamily controlOps() {
    using enum OpKind;
    return {
        {"Placeholder PlaceholderV2",
         Input,
         "Stands for an input of the model.",
         "",
         {},
         Role::Input},
        {"_Arg", Input, "Stands for an argument of a function.", "", {}, Role::Input},
        {"PlaceholderWithDefault", Input, "Stands for an input that has a value unless it is fed.",
         "default", lowerIdentity},
        {"Const HostConst",
         Constant,
         "Holds a tensor that the model stores.",
         "",
         {},
         Role::Constant},
        {"Identity RefIdentity Snapshot", Layout, "Passes its input on, sharing the buffer.", "x",
         lowerIdentity},
        {"StopGradient PreventGradient", Layout,
         "Passes its input on; it matters only in training.", "x", lowerIdentity},
        {"IdentityN", Layout, "Passes each of its inputs on.", "x...", lowerIdentityN},
        {"EnsureShape", Control, "Passes its input on if it has the declared shape.", "x",
         lowerEnsureShape},
        {"CheckNumerics", Control, "Passes its input on if every element is finite.", "x",
         lowerCheckNumerics},
        {"Assert", Control, "Stops the run if the condition is false.", "condition data...",
         lowerAssert},
        {"Print", Control, "Passes its first input on, and prints nothing.", "x data...",
         lowerPrint},
        {"PrintV2", Control, "Takes a message, and prints nothing.", "message", lowerNoOp},
        {"NoOp", Control, "Does nothing but wait for its control inputs.", "", lowerNoOp},
        {"LoopCond", Control, "Marks the value that decides whether a loop goes on.", "condition",
         lowerIdentity},
        executed("Switch RefSwitch", Role::Switch,
                 "Sends its data to output 1 if the condition holds, else to output 0.",
                 "data condition"),
        executed("Merge RefMerge", Role::Merge,
                 "Passes on whichever input is alive, and its number.", "branch..."),
        executed("Enter RefEnter", Role::Enter, "Carries a value into a loop.", "data"),
        executed("Exit RefExit", Role::Exit, "Carries a value out of a loop when it ends.", "data"),
        executed("NextIteration RefNextIteration", Role::NextIteration,
                 "Carries a value to the next trip of a loop.", "data"),
        executed("PartitionedCall StatefulPartitionedCall", Role::Call,
                 "Calls a function of the model's library.", "argument..."),
        executed("If StatelessIf", Role::If, "Calls one of two functions, by a condition.",
                 "condition argument..."),
        executed("Case StatelessCase", Role::Case, "Calls one of several functions, by its number.",
                 "branch argument..."),
        executed("While StatelessWhile", Role::While,
                 "Calls a function again and again while a condition holds.", "variable..."),
    };
}

} // namespace kernelscope::ops::tensorflow
