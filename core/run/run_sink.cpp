#include "core/run/run_sink.h"

#include <farmhash.h>

namespace kernelscope {

void RunSink::beginNode(const Node& node, int occurrence) {
    node_ = &node;
    occurrence_ = occurrence;
    nodeHandedOff_ = false;
    ++counters_.nodes;
}

Values RunSink::dispatch(const Kernel& kernel, const Values& inputs) {
    const int64_t passesBefore = backend_.passCount();
    CallResult result = recorder_
                            ? recorder_->recordCall(kernel, inputs, node_->name)
                            : executeCall(backend_, setup_.flags, kernel, inputs, node_->name, {});
    ++counters_.kernelCalls;
    counters_.shaderPasses += backend_.passCount() - passesBefore;
    if (result.placement == Placement::HandOff && !std::exchange(nodeHandedOff_, true)) {
        ++counters_.hostOps[node_->op];
    }
    return std::move(result.outputs);
}

Value RunSink::handle(DType dtype, std::shared_ptr<Container> container) {
    Value value = backend_.allocate({dtype, {}});
    value.buffer().container = std::move(container);
    return value;
}

uint64_t RunSink::seed() {
    return util::Fingerprint64(fmt::format("{} {} {}", setup_.seed, occurrence_, node_->name));
}

} // namespace kernelscope
