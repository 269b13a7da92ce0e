#include "core/kernels/routines/lookup.h"

namespace kernelscope::routines {

LookupTable::LookupTable(const Tensor& keys, Tensor values)
    : keys_(keys), values_(std::move(values)) {
    require(keys.shape().rank() == 1 && keys.shape() == values_.shape(),
            "keys of shape {} and values of shape {} are not vectors of one length", keys.shape(),
            values_.shape());
    for (int64_t index = 0; index < keys.count(); ++index) {
        const int64_t first = keys_.firsts()[index];
        if (first == index) {
            ++size_;
        } else if (values_.text(first) != values_.text(index)) {
            refuse("the key '{}' has two different values", keys.text(index));
        }
    }
}

Tensor LookupTable::find(const Tensor& keys, const Tensor& fallback) const {
    require(fallback.dtype() == values_.dtype() && fallback.count() == 1,
            "the default must be one {}, not {} {}", values_.dtype(), fallback.dtype(),
            fallback.shape());
    Tensor result = Tensor::uninitialized({values_.dtype(), keys.shape()});
    visitStorage(result.dtype(), [&]<typename T>() {
        const auto stored = values_.values<T>();
        std::ranges::transform(keys_.find(keys), result.writable<T>().begin(),
                               [&](int32_t position) {
                                   return position < 0 ? fallback.values<T>()[0] : stored[position];
                               });
    });
    return result;
}

Routine lookUp(std::shared_ptr<const LookupTable> table) {
    return {"LookUp", [table = std::move(table)](const Tensors& inputs) {
                return Tensors{table->find(inputs[0], inputs[1])};
            }};
}

} // namespace kernelscope::routines
