#include "core/tensor/value.h"

#include <atomic>

namespace kernelscope {
namespace {

BufferId nextBufferId() {
    static std::atomic<BufferId> last = noBuffer;
    return ++last;
}

} // namespace

Buffer::Buffer(std::shared_ptr<Ledger> ledger, int64_t bytes)
    : ledger_(std::move(ledger)), id_(nextBufferId()), bytes_(bytes) {
    ++ledger_->liveBuffers;
    ledger_->liveBytes += bytes_;
    ledger_->peakBytes = std::max(ledger_->peakBytes, ledger_->liveBytes);
}

Buffer::~Buffer() {
    --ledger_->liveBuffers;
    ledger_->liveBytes -= bytes_;
}

Tensor Value::read() const {
    Tensor tensor = peek();
    if (!buffer_->host) {
        buffer_->host = tensor;
    }
    return tensor;
}

Tensor Value::peek() const {
    require(!isHandle(dtype()), "a {} handle has no elements to read", dtype());
    if (buffer_->host) {
        return buffer_->host->reshaped(shape());
    }
    if (!buffer_->device) {
        throw ValueUnknown();
    }
    return buffer_->device->read(spec_);
}

std::vector<TensorSpec> specsOf(const Values& values) {
    std::vector<TensorSpec> specs(values.size());
    std::ranges::transform(values, specs.begin(), &Value::spec);
    return specs;
}

} // namespace kernelscope
