#include "core/ops/common/layout.h"
#include "core/ops/common/tensor_list.h"
#include "core/ops/tensorflow/families.h"

namespace kernelscope::ops::tensorflow {
namespace {

using ListPtr = std::shared_ptr<TensorList>;

/// A scalar stands for an unknown rank.
DeclaredShape shapeInput(const OpContext& op, size_t index) {
    return op.input(index).rank() == 0 ? DeclaredShape() : Shape(op.ints(index));
}

ListPtr listInput(const OpContext& op) {
    return op.input(0).container<TensorList>();
}

/// Lists are values, so a change makes a copy, unless nothing else can see the list.
ListPtr listToChange(const OpContext& op) {
    const Value& handle = op.input(0);
    const bool isLastUse = handle.references() == 1 && handle.buffer().container.use_count() == 1;
    return isLastUse ? listInput(op) : std::make_shared<TensorList>(*listInput(op));
}

Value handleOf(const OpContext& op, const ListPtr& list) {
    return op.sink().handle(DType::Variant, list);
}

ListPtr newList(const OpContext& op, size_t shapeIndex) {
    return std::make_shared<TensorList>(op.attribute<DType>("element_dtype"),
                                        shapeInput(op, shapeIndex));
}

Values setAll(const OpContext& op, const ListPtr& list, const Ints& indices, const Values& items,
              bool grows = true) {
    require(indices.size() == items.size(), "{} indices do not fit {} items", indices.size(),
            items.size());
    for (size_t at = 0; at < items.size(); ++at) {
        list->set(indices[at], items[at], grows);
    }
    return {handleOf(op, list)};
}

Values lowerEmpty(OpContext& op) {
    const ListPtr list = newList(op, 0);
    list->maxSize = op.integer(1);
    return {handleOf(op, list)};
}

Values lowerReserve(OpContext& op) {
    const ListPtr list = newList(op, 0);
    list->resize(op.integer(1));
    return {handleOf(op, list)};
}

Values lowerFromTensor(OpContext& op) {
    const Values items = unstack(op, op.input(0), 0);
    return setAll(op, newList(op, 1), countUpTo(std::ssize(items)), items);
}

Values lowerSplit(OpContext& op) {
    const Values items = split(op, op.input(0), 0, op.ints(2));
    return setAll(op, newList(op, 1), countUpTo(std::ssize(items)), items);
}

Values lowerScatter(OpContext& op) {
    const ListPtr list = newList(op, 2);
    const int64_t size = op.inputs().size() > 3 ? op.integer(3) : -1;
    list->resize(size == -1 ? 0 : size);
    return setAll(op, list, op.ints(1), unstack(op, op.input(0), 0), size == -1);
}

Values lowerScatterIntoExisting(OpContext& op) {
    return setAll(op, listToChange(op), op.ints(2), unstack(op, op.input(1), 0));
}

Values lowerSetItem(OpContext& op) {
    const int64_t index = op.integer(1);
    const ListPtr list = listToChange(op);
    list->set(index, op.input(2), op.attribute("resize_if_index_out_of_bounds", false));
    return {handleOf(op, list)};
}

Values lowerPushBack(OpContext& op) {
    const ListPtr list = listToChange(op);
    require(list->maxSize < 0 || list->size() < list->maxSize, "the list is full, at {} items",
            list->size());
    list->set(list->size(), op.input(1), true);
    return {handleOf(op, list)};
}

Values lowerPopBack(OpContext& op) {
    const ListPtr list = listToChange(op);
    require(list->size() > 0, "the list is empty");
    const Value item = list->get(op, list->size() - 1, shapeInput(op, 1));
    list->resize(list->size() - 1);
    return {handleOf(op, list), item};
}

Values lowerResize(OpContext& op) {
    const int64_t size = op.integer(1);
    const ListPtr list = listToChange(op);
    list->resize(size);
    return {handleOf(op, list)};
}

Values lowerLength(OpContext& op) {
    return {scalar(op, DType::Int32, static_cast<double>(listInput(op)->size()))};
}

Values lowerGetItem(OpContext& op) {
    return {listInput(op)->get(op, op.integer(1), shapeInput(op, 2))};
}

Values lowerGather(OpContext& op) {
    return {listInput(op)->gather(op, op.ints(1), shapeInput(op, 2))};
}

Values lowerStack(OpContext& op) {
    const ListPtr list = listInput(op);
    const auto expected = op.attribute<int64_t>("num_elements", -1);
    require(expected == -1 || expected == list->size(), "the list has {} items, not {}",
            list->size(), expected);
    return {list->gather(op, countUpTo(list->size()), shapeInput(op, 1))};
}

Values lowerConcat(OpContext& op) {
    return listInput(op)->concatenated(op, op.attribute<DeclaredShape>("element_shape", {}));
}

Values lowerConcatV2(OpContext& op) {
    return listInput(op)->concatenated(op, shapeInput(op, 1), op.ints(2));
}

} // namespace

OpFamily listOps() {
    return {
        {"EmptyTensorList", OpKind::Container, "Makes a list with no items.", "item_shape max_size",
         lowerEmpty},
        {"TensorListReserve", OpKind::Container, "Makes a list of items that are yet to be set.",
         "item_shape size", lowerReserve},
        {"TensorListFromTensor", OpKind::Container, "Makes a list of a tensor's rows.",
         "tensor item_shape", lowerFromTensor},
        {"TensorListSplit", OpKind::Container,
         "Makes a list by cutting a tensor into runs of rows.", "tensor item_shape lengths",
         lowerSplit},
        {"TensorListScatter TensorListScatterV2", OpKind::Container,
         "Makes a list with a tensor's rows at given positions.", "tensor indices item_shape size",
         lowerScatter},
        {"TensorListScatterIntoExistingList", OpKind::Container,
         "Puts a tensor's rows into a list, at given positions.", "list tensor indices",
         lowerScatterIntoExisting},
        {"TensorListSetItem", OpKind::Container, "Gives a list with one item replaced.",
         "list index item", lowerSetItem},
        {"TensorListPushBack", OpKind::Container, "Gives a list with one more item at its end.",
         "list item", lowerPushBack},
        {"TensorListPopBack", OpKind::Container,
         "Gives a list without its last item, and that item.", "list item_shape", lowerPopBack},
        {"TensorListResize", OpKind::Container, "Gives a list cut or lengthened to a size.",
         "list size", lowerResize},
        {"TensorListLength", OpKind::Container, "Counts the items of a list.", "list", lowerLength},
        {"TensorListGetItem", OpKind::Container, "Reads one item of a list.",
         "list index item_shape", lowerGetItem},
        {"TensorListGather", OpKind::Container, "Stacks some items of a list.",
         "list indices item_shape", lowerGather},
        {"TensorListStack", OpKind::Container, "Stacks all items of a list.", "list item_shape",
         lowerStack},
        {"TensorListConcat", OpKind::Container, "Joins the items of a list along their first axis.",
         "list", lowerConcat},
        {"TensorListConcatV2", OpKind::Container,
         "Joins the items of a list along their first axis.", "list item_shape lengths",
         lowerConcatV2},
    };
}

} // namespace kernelscope::ops::tensorflow
