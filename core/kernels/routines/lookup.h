#pragma once

#include "core/kernels/routines/row_index.h"

namespace kernelscope::routines {

/// Keys with a value each. It never changes, so a routine can hold it.
class LookupTable {
public:
    /// Two vectors of one length. A key with two different values is refused.
    LookupTable(const Tensor& keys, Tensor values);

    int64_t size() const { return size_; }
    /// The fallback, a scalar, stands in for the value of a key that is absent.
    Tensor find(const Tensor& keys, const Tensor& fallback) const;

private:
    RowIndex keys_;
    Tensor values_;
    int64_t size_ = 0;
};

/// (keys, fallback) → as LookupTable::find.
Routine lookUp(std::shared_ptr<const LookupTable> table);

} // namespace kernelscope::routines
