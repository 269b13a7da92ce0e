#include "gpu/passes/passes.h"

namespace kernelscope::gpu {
namespace {

Value castPass(PassRunner& runner, const Value& input, DType dtype, std::string label) {
    return runner.run({.shader = "Cast",
                       .label = std::move(label),
                       .inputs = {input},
                       .output = {dtype, input.shape()},
                       .lanes = runner.lanesFor(),
                       .defines = dtype == DType::Bool ? Defines{"TO_BOOL"} : Defines{}});
}

Pass broadcastPass(std::string_view shader, const PassRunner& runner) {
    std::vector<Shape> shapes(runner.inputs().size());
    std::ranges::transform(runner.inputs(), shapes.begin(), &Value::shape);
    const kernel::IndexSpace space = kernel::broadcastSpace(runner.output().shape, shapes);
    Pass pass{.shader = shader, .inputs = runner.inputs(), .output = runner.output()};
    packIfAligned(pass, space, runner);
    addStrides(pass, space);
    return pass;
}

} // namespace

Value expand(const kernel::Cast& cast, PassRunner& runner) {
    return castPass(runner, runner.input(0), cast.to, "");
}

Value expand(const kernel::Unary& unary, PassRunner& runner) {
    return runner.run({.shader = "Unary",
                       .inputs = runner.inputs(),
                       .output = runner.output(),
                       .lanes = runner.lanesFor(),
                       .defines = {opDefine(toString(unary.op))},
                       .uniforms = {{"alpha", std::vector{unary.alpha}}}});
}

Value expand(const kernel::Binary& binary, PassRunner& runner) {
    Pass pass = broadcastPass("Binary", runner);
    pass.defines.push_back(opDefine(toString(binary.op)));
    pass.uniforms.emplace_back("elements", runner.output().shape.count());
    return runner.run(pass);
}

Value expand(const kernel::Select& /*select*/, PassRunner& runner) {
    Pass pass = broadcastPass("Select", runner);
    pass.typedInput = 1;
    return runner.run(pass);
}

Value expand(const kernel::AddN& /*sum*/, PassRunner& runner) {
    const TensorSpec& output = runner.output();
    Values terms = runner.inputs();
    for (Value& term : terms) {
        if (term.dtype() != output.dtype) {
            term = castPass(runner, term, output.dtype, fmt::format("widen {}", term.dtype()));
        }
    }
    const Value sum = joinInHalves(runner, terms, [&](Values parts) {
        return Pass{.shader = "AddN",
                    .inputs = std::move(parts),
                    .output = output,
                    .lanes = runner.lanesFor()};
    });
    return output.dtype == DType::Bool ? castPass(runner, sum, DType::Bool, "back to bool") : sum;
}

} // namespace kernelscope::gpu
