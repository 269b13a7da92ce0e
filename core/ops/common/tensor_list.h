#pragma once

#include "core/ops/lowering.h"

namespace kernelscope::ops {

/// Tensors of one dtype, by position. One that was never set reads as zeros, if its shape is known.
class TensorList : public Container {
public:
    TensorList(DType dtype, DeclaredShape itemShape)
        : dtype_(dtype), itemShape_(std::move(itemShape)) {}

    std::string summary() const override;

    int64_t size() const { return std::ssize(items_); }
    void resize(int64_t size);
    bool isSet(int64_t index) const { return !items_[checked(index)].isDead(); }
    /// With `grows`, an index past the end lengthens the list.
    void set(int64_t index, Value item, bool grows = false);
    void unset(int64_t index) { items_[checked(index)] = {}; }

    /// From now on, items must have this shape too.
    void narrowShape(const DeclaredShape& shape);

    /// `hint` is what the reader knows of the items' shape.
    Value get(KernelSink& sink, int64_t index, const DeclaredShape& hint) const;
    /// The items at the indices, stacked.
    Value gather(KernelSink& sink, const Ints& indices, const DeclaredShape& hint) const;
    /// All items joined along their first axis, and the length of each. `lengths` gives those of
    /// items that are not set, and the hint's first size is ignored.
    Values concatenated(KernelSink& sink, const DeclaredShape& hint,
                        const Ints& lengths = {}) const;

    /// How far pushing may lengthen it; negative for no limit.
    int64_t maxSize = -1;

private:
    size_t checked(int64_t index) const;
    /// The shape of an item that is not set, if all that is known of it is enough.
    Shape unsetShape(const DeclaredShape& hint) const;

    DType dtype_;
    DeclaredShape itemShape_;
    Values items_;
};

} // namespace kernelscope::ops
