#include "gpu/passes/passes.h"

namespace kernelscope::gpu {

int programRank(size_t rank) {
    if (rank > 8) {
        throw HandOff("shaders index at most 8 axes");
    }
    return rank <= 2 ? 2 : rank <= 4 ? 4 : 8;
}

void addStrides(Pass& pass, const kernel::IndexSpace& space) {
    const size_t rank = programRank(space.sizes.size());
    const size_t unused = rank - space.sizes.size();
    Ints sizes(rank, 1);
    Ints strides(4 * rank, 0);
    for (size_t axis = 0; axis < space.sizes.size(); ++axis) {
        sizes[unused + axis] = space.sizes[axis];
        for (size_t input = 0; input < space.strides.size(); ++input) {
            strides[4 * (unused + axis) + input] = space.strides[input][axis];
        }
    }
    pass.defines.push_back(fmt::format("RANK {}", rank));
    pass.uniforms.emplace_back("sizes", std::move(sizes));
    pass.uniforms.emplace_back("strides", std::move(strides));
}

void packIfAligned(Pass& pass, const kernel::IndexSpace& space, const PassRunner& runner) {
    // With one axis the last texel may be partly used, since buffers end on a whole texel.
    bool aligned = space.sizes.size() == 1 || space.sizes.back() % 4 == 0;
    uint32_t repeated = 0;
    for (size_t input = 0; input < space.strides.size(); ++input) {
        const Ints& strides = space.strides[input];
        if (strides.back() == 0) {
            repeated |= 1U << input;
        } else {
            aligned = aligned && strides.back() == 1 &&
                      std::all_of(strides.begin(), strides.end() - 1,
                                  [](int64_t stride) { return stride % 4 == 0; });
        }
    }
    pass.lanes = aligned ? runner.lanesFor() : 1;
    pass.unpackedInputs = repeated;
}

std::vector<Uniform> windowUniforms(const kernel::Window& window, const Shape& input,
                                    const Shape& output) {
    const auto& [rows, columns] = window;
    return {
        {"inputSize", Ints{input[1], input[2]}},
        {"outputSize", Ints{output[1], output[2]}},
        {"windowSize", Ints{rows.size, columns.size}},
        {"stride", Ints{rows.stride, columns.stride}},
        {"dilation", Ints{rows.dilation, columns.dilation}},
        {"padding", Ints{rows.before, columns.before}},
    };
}

Value joinInHalves(PassRunner& runner, std::span<const Value> values,
                   const std::function<Pass(Values)>& makePass) {
    if (values.size() == 1) {
        return values.front();
    }
    Values parts;
    if (std::ssize(values) <= runner.maxTextures()) {
        parts.assign(values.begin(), values.end());
    } else {
        parts.push_back(joinInHalves(runner, values.first(values.size() / 2), makePass));
        parts.push_back(joinInHalves(runner, values.subspan(values.size() / 2), makePass));
    }
    Pass pass = makePass(std::move(parts));
    pass.label = fmt::format("{} inputs", pass.inputs.size());
    return runner.run(pass);
}

} // namespace kernelscope::gpu
