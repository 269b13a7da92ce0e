#include "core/cpu/cpu_backend.h"

#include "core/cpu/kernels.h"

#include <omp.h>

namespace kernelscope {
namespace {

class CpuBackend final : public Backend {
public:
    std::string_view name() const override { return "cpu"; }

    std::string renderer() const override {
        return fmt::format("CPU · oneDNN, {} threads", omp_get_max_threads());
    }

    Value run(const Call& call) override {
        return adopt(cpu::compute(call.kernel, call.inputs, call.output));
    }
};

} // namespace

Tensor cpu::compute(const Kernel& kernel, const Values& inputs, const TensorSpec& output) {
    if (output.shape.count() == 0) {
        return Tensor::zeros(output);
    }
    if (std::holds_alternative<kernel::Cast>(kernel)) {
        return inputs.front().read().converted(output.dtype);
    }
    Operands operands{{}, Tensor::uninitialized(output)};
    for (const Value& input : inputs) {
        operands.inputs.push_back(input.read());
    }
    operands.filter = inputs.size() > 1 ? &inputs[1].buffer() : nullptr;
    std::visit(
        [&](const auto& parameters) {
            if constexpr (requires { cpu::run(parameters, operands); }) {
                cpu::run(parameters, operands);
            } else {
                refuse("{} computes nothing", kernelName(kernel));
            }
        },
        kernel);
    operands.output.narrow();
    return operands.output;
}

std::unique_ptr<Backend> makeCpuBackend() {
    return std::make_unique<CpuBackend>();
}

} // namespace kernelscope
