#include "core/ops/common/tensor_list.h"

#include "core/ops/common/layout.h"
#include "core/support/limits.h"

namespace kernelscope::ops {
namespace {

/// Every size that either fixes.
DeclaredShape merged(const DeclaredShape& a, const DeclaredShape& b) {
    if (!a || !b) {
        return a ? a : b;
    }
    Shape result = *a;
    for (int axis = 0; axis < std::min(a->rank(), b->rank()); ++axis) {
        result[axis] = result[axis] == Shape::anySize ? (*b)[axis] : result[axis];
    }
    require(b->admits(result), "items cannot have both shape {} and shape {}", *a, *b);
    return result;
}

DeclaredShape withAnyLength(const DeclaredShape& shape) {
    return shape ? DeclaredShape(shape->with(0, Shape::anySize)) : shape;
}

} // namespace

std::string TensorList::summary() const {
    return fmt::format("list of {} {} tensor{}", size(), dtype_, size() == 1 ? "" : "s");
}

void TensorList::resize(int64_t size) {
    require(size >= 0, "a list cannot have {} items", size);
    require(size <= limits::parts, "a list of {} items is past the limit of {}", size,
            limits::parts);
    items_.resize(size);
}

size_t TensorList::checked(int64_t index) const {
    require(index >= 0 && index < size(), "index {} is out of range for a list of {} items", index,
            size());
    return index;
}

void TensorList::set(int64_t index, Value item, bool grows) {
    require(!isHandle(item.dtype()), "lists of handles are not supported");
    require(item.dtype() == dtype_, "a list of {} cannot hold {}", dtype_, item.dtype());
    if (itemShape_) {
        require(itemShape_->admits(item.shape()), "a list of shape {} cannot hold shape {}",
                *itemShape_, item.shape());
    }
    if (grows && index >= size()) {
        resize(checkedSize(index, "an index") + 1);
    }
    items_[checked(index)] = std::move(item);
}

void TensorList::narrowShape(const DeclaredShape& shape) {
    itemShape_ = merged(itemShape_, shape);
}

Shape TensorList::unsetShape(const DeclaredShape& hint) const {
    DeclaredShape shape = merged(itemShape_, hint);
    for (auto item = items_.begin(); item != items_.end() && !(shape && shape->isFixed()); ++item) {
        shape = item->isDead() ? shape : merged(shape, item->shape());
    }
    require(shape && shape->isFixed(), "an item was never set, and its shape is not known");
    return *shape;
}

Value TensorList::get(KernelSink& sink, int64_t index, const DeclaredShape& hint) const {
    return isSet(index) ? items_[index] : zeros(sink, {dtype_, unsetShape(hint)});
}

Value TensorList::gather(KernelSink& sink, const Ints& indices, const DeclaredShape& hint) const {
    if (indices.empty()) {
        return zeros(sink, {dtype_, Shape{0} + unsetShape(hint)});
    }
    Value unset;
    Values parts;
    for (const int64_t index : indices) {
        if (!isSet(index) && unset.isDead()) {
            unset = get(sink, index, hint);
        }
        parts.push_back(isSet(index) ? items_[index] : unset);
    }
    return stack(sink, parts, 0);
}

Values TensorList::concatenated(KernelSink& sink, const DeclaredShape& hint,
                                const Ints& lengths) const {
    DeclaredShape shape = merged(itemShape_, withAnyLength(hint));
    if (const auto set = std::ranges::find(items_, false, &Value::isDead); set != items_.end()) {
        shape = merged(shape, withAnyLength(set->shape()));
    }
    require(shape.has_value(), "no item was set, and their shape is not known");
    Values parts = items_;
    Ints found;
    for (Value& part : parts) {
        if (part.isDead()) {
            const bool isGiven = found.size() < lengths.size();
            const Shape own = isGiven ? shape->with(0, lengths[found.size()]) : *shape;
            require(own.isFixed(), "an item was never set, and its shape is not known");
            part = zeros(sink, {dtype_, own});
        }
        found.push_back(part.shape()[0]);
    }
    return {parts.empty() ? zeros(sink, {dtype_, shape->with(0, 0)}) : concat(sink, parts, 0),
            sink.constant(Tensor::fromInts({DType::Int64, {size()}}, found))};
}

} // namespace kernelscope::ops
