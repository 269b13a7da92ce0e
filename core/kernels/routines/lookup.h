#pragma once

#include "core/kernels/routines/routine.h"

#include <unordered_map>

namespace kernelscope::routines {

/// Keys with a value each. It never changes, so a routine can hold it.
class LookupTable {
public:
    /// Two vectors of one length. A key with two different values is refused.
    LookupTable(const Tensor& keys, Tensor values);

    int64_t size() const { return std::ssize(positions_); }
    /// The fallback, a scalar, stands in for the value of a key that is absent.
    Tensor find(const Tensor& keys, const Tensor& fallback) const;

private:
    DType keyType_;
    Tensor values_;
    std::unordered_map<std::string, int64_t> positions_;
};

/// (keys, fallback) → as LookupTable::find.
Routine lookUp(std::shared_ptr<const LookupTable> table);

} // namespace kernelscope::routines
