#include "gpu/passes/passes.h"

namespace kernelscope::gpu {
namespace {

using kernel::AxisSplit;

/// Short enough to keep a device busy and a float sum accurate.
constexpr int64_t chunkLength = 256;

int64_t chunkCount(const AxisSplit& split) {
    return std::max<int64_t>(divideUp(split.size, chunkLength), 1);
}

/// A pass from [outer, size, inner] to [outer, chunks, inner], as in chunks.glsl.
Pass chunkPass(std::string_view shader, kernel::ReduceOp op, const AxisSplit& split,
               const Value& input) {
    const int64_t chunks = chunkCount(split);
    // Partial results are kept wide, so that only the final one is rounded to the dtype.
    const DType wide = isFloat(input.dtype()) ? DType::Float32 : DType::Int32;
    return {.shader = shader,
            .label = chunks > 1 ? fmt::format("{} chunks", chunks) : "",
            .inputs = {input},
            .output = {wide, {split.outer, chunks, split.inner}},
            .defines = {opDefine(toString(op))},
            .uniforms = {{"size", split.size},
                         {"inner", split.inner},
                         {"chunkLength", chunkLength},
                         {"chunks", chunks}}};
}

Value scanChunks(PassRunner& runner, const kernel::Scan& scan, const AxisSplit& split,
                 const Value& input) {
    Pass pass = chunkPass("Scan", scan.op, split, input);
    pass.lanes = runner.lanesFor({split.inner});
    Value carries = input;
    if (const int64_t chunks = chunkCount(split); chunks > 1) {
        Pass totals = pass;
        totals.shader = "Reduce";
        carries = scanChunks(runner, {scan.op, 1, true, scan.reverse},
                             {split.outer, chunks, split.inner}, runner.run(totals));
    }
    pass.inputs.push_back(carries);
    pass.invocations = pass.output.shape.count() / pass.lanes;
    pass.output = input.spec();
    pass.uniforms.insert(pass.uniforms.end(),
                         {{"exclusive", scan.exclusive}, {"reverse", scan.reverse}});
    return runner.run(pass);
}

} // namespace

Value expand(const kernel::Reduce& reduce, PassRunner& runner) {
    Value value = runner.input(0);
    AxisSplit split = kernel::splitAround(value.shape(), reduce.firstAxis, reduce.axisCount);
    const int64_t fullSize = split.size;
    for (bool last = false; !last; split.size = chunkCount(split)) {
        last = chunkCount(split) == 1;
        // Floats are divided first, so that half precision does not overflow; integers last.
        const bool divides = isFloat(value.dtype()) ? split.size == fullSize : last;
        Pass pass = chunkPass("Reduce", reduce.op, split, value);
        pass.lanes = runner.lanesFor({split.inner});
        pass.uniforms.emplace_back("divisor", divides ? fullSize : 1);
        pass.output = last ? runner.output() : pass.output;
        value = runner.run(pass);
    }
    return value;
}

Value expand(const kernel::ArgReduce& reduce, PassRunner& runner) {
    const Value& input = runner.input(0);
    AxisSplit split = kernel::splitAround(input.shape(), reduce.axis);
    const int64_t fullSize = split.size;
    Value candidates = input;
    for (bool last = false; !last; split.size = chunkCount(split)) {
        last = chunkCount(split) == 1;
        Pass pass = chunkPass("ArgReduce", reduce.op, split, input);
        pass.inputs.push_back(candidates);
        pass.uniforms.insert(pass.uniforms.end(),
                             {{"hasCandidates", split.size != fullSize}, {"fullSize", fullSize}});
        pass.output = last ? runner.output() : TensorSpec{DType::Int32, pass.output.shape};
        candidates = runner.run(pass);
    }
    return candidates;
}

Value expand(const kernel::Scan& scan, PassRunner& runner) {
    return scanChunks(runner, scan, kernel::splitAround(runner.output().shape, scan.axis),
                      runner.input(0));
}

} // namespace kernelscope::gpu
