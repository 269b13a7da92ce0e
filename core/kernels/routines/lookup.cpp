#include "core/kernels/routines/lookup.h"

#include "core/kernels/routines/search.h"

namespace kernelscope::routines {

LookupTable::LookupTable(const Tensor& keys, Tensor values)
    : keyType_(keys.dtype()), values_(std::move(values)) {
    require(keys.shape().rank() == 1 && keys.shape() == values_.shape(),
            "keys of shape {} and values of shape {} are not vectors of one length", keys.shape(),
            values_.shape());
    positions_.reserve(keys.count());
    for (int64_t index = 0; index < keys.count(); ++index) {
        const int64_t first = positions_.try_emplace(elementKey(keys, index), index).first->second;
        if (first != index && elementKey(values_, first) != elementKey(values_, index)) {
            refuse("the key '{}' has two different values", keys.text(index));
        }
    }
}

Tensor LookupTable::find(const Tensor& keys, const Tensor& fallback) const {
    require(keys.dtype() == keyType_, "the table has {} keys, not {}", keyType_, keys.dtype());
    require(fallback.dtype() == values_.dtype() && fallback.count() == 1,
            "the default must be one {}, not {} {}", values_.dtype(), fallback.dtype(),
            fallback.shape());
    Tensor result = Tensor::uninitialized({values_.dtype(), keys.shape()});
    visitStorage(result.dtype(), [&]<typename T>() {
        const auto stored = values_.values<T>();
        const auto found = result.writable<T>();
        for (int64_t index = 0; index < keys.count(); ++index) {
            const auto entry = positions_.find(elementKey(keys, index));
            found[index] =
                entry != positions_.end() ? stored[entry->second] : fallback.values<T>()[0];
        }
    });
    return result;
}

Routine lookUp(std::shared_ptr<const LookupTable> table) {
    return {"LookUp", [table = std::move(table)](const Tensors& inputs) {
                return Tensors{table->find(inputs[0], inputs[1])};
            }};
}

} // namespace kernelscope::routines
