#include "gpu/passes/passes.h"

namespace kernelscope::gpu {
namespace {

Value poolPass(PassRunner& runner, const kernel::Pool& pool, const Value& images,
               std::string label) {
    const TensorSpec output = outputSpec(pool, {images.spec()});
    if (pool.window.rows.size * pool.window.columns.size > longestLoop) {
        throw HandOff("the window is too long for a shader's loop");
    }
    Pass pass{.shader = "Pool",
              .label = std::move(label),
              .inputs = {images},
              .output = output,
              .lanes = runner.lanesFor({output.shape[3]}),
              .defines = {opDefine(toString(pool.op))},
              .uniforms = windowUniforms(pool.window, images.shape(), output.shape)};
    pass.uniforms.emplace_back("channels", output.shape[3]);
    return runner.run(pass);
}

Defines interpolationDefines(kernel::Interpolation interpolation) {
    return interpolation == kernel::Interpolation::Nearest ? Defines{"NEAREST"} : Defines{};
}

} // namespace

Value expand(const kernel::Pool& pool, PassRunner& runner) {
    const auto& [rows, columns] = pool.window;
    constexpr int64_t largestSinglePass = 1024;
    if (rows.size * columns.size <= largestSinglePass || runner.input(0).count() == 0) {
        return poolPass(runner, pool, runner.input(0), "");
    }
    const Value narrow =
        poolPass(runner, {pool.op, {{}, columns}}, runner.input(0), "along the rows");
    return poolPass(runner, {pool.op, {rows, {}}}, narrow, "down the columns");
}

Value expand(const kernel::Resize& resize, PassRunner& runner) {
    const Shape& shape = runner.input(0).shape();
    const kernel::ResizeAxis rows(resize, shape[1], resize.height);
    const kernel::ResizeAxis columns(resize, shape[2], resize.width);
    return runner.run({.shader = "Resize",
                       .inputs = runner.inputs(),
                       .output = runner.output(),
                       .lanes = runner.lanesFor({shape[3]}),
                       .defines = interpolationDefines(resize.interpolation),
                       .uniforms = {{"inputSize", Ints{shape[1], shape[2]}},
                                    {"outputSize", Ints{resize.height, resize.width}},
                                    {"channels", shape[3]},
                                    {"scale", std::vector{rows.scale, columns.scale}},
                                    {"before", std::vector{rows.before, columns.before}},
                                    {"after", std::vector{rows.after, columns.after}}}});
}

Value expand(const kernel::Sample& sample, PassRunner& runner) {
    const Shape& shape = runner.input(0).shape();
    return runner.run({.shader = "Sample",
                       .inputs = runner.inputs(),
                       .output = runner.output(),
                       .lanes = runner.lanesFor({shape[3]}),
                       .unpackedInputs = 0b110,
                       .defines = interpolationDefines(sample.interpolation),
                       .uniforms = {{"images", shape[0]},
                                    {"inputSize", Ints{shape[1], shape[2]}},
                                    {"channels", shape[3]},
                                    {"pointsPerGrid", runner.output().shape.count(1, 3)},
                                    {"fill", std::vector{sample.fill}}}});
}

} // namespace kernelscope::gpu
