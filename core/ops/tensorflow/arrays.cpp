#include "core/ops/common/layout.h"
#include "core/ops/common/tensor_list.h"
#include "core/ops/tensorflow/families.h"

#include <unordered_set>

namespace kernelscope::ops::tensorflow {
namespace {

/// Unlike a list it changes in place, and each item is written once. A `flow` value from op to op
/// keeps the changes in order.
class TensorArray : public Container {
public:
    explicit TensorArray(const OpContext& op)
        : items_(op.attribute<DType>("dtype"), op.attribute<DeclaredShape>("element_shape", {})),
          grows_(op.attribute("dynamic_size", false)),
          clearsAfterRead_(op.attribute("clear_after_read", true)),
          hasOneShape_(op.attribute("identical_element_shapes", false)) {
        items_.resize(op.integer(0));
    }

    std::string summary() const override { return items_.summary(); }
    int64_t size() const { return items_.size(); }
    void close() { items_.resize(0); }

    void write(int64_t index, const Value& item) {
        require(index >= size() || !(items_.isSet(index) || cleared_.contains(index)),
                "item {} of the array is written twice", index);
        items_.set(index, item, grows_);
        if (hasOneShape_) {
            items_.narrowShape(item.shape());
        }
    }

    /// Gives what `reader` makes of the list, which must read only these items.
    Values read(const Ints& indices, const std::function<Values(const TensorList&)>& reader) {
        for (const int64_t index : indices) {
            require(!cleared_.contains(index),
                    "item {} of the array was cleared when it was first read", index);
        }
        Values results = reader(items_);
        if (clearsAfterRead_) {
            for (const int64_t index : indices) {
                items_.unset(index);
                cleared_.insert(index);
            }
        }
        return results;
    }

private:
    TensorList items_;
    std::unordered_set<int64_t> cleared_;
    bool grows_;
    bool clearsAfterRead_;
    bool hasOneShape_;
};

TensorArray& arrayInput(const OpContext& op) {
    return *op.input(0).container<TensorArray>();
}

Values lowerTensorArray(OpContext& op) {
    return {op.sink().handle(DType::Resource, std::make_shared<TensorArray>(op)),
            scalar(op, DType::Float32, 0)};
}

Values writeAll(const OpContext& op, const Ints& indices, const Values& items) {
    require(indices.size() == items.size(), "{} indices do not fit {} items", indices.size(),
            items.size());
    for (size_t at = 0; at < items.size(); ++at) {
        arrayInput(op).write(indices[at], items[at]);
    }
    return {op.input(3)};
}

Values lowerWrite(OpContext& op) {
    return writeAll(op, {op.integer(1)}, {op.input(2)});
}

Values lowerScatter(OpContext& op) {
    return writeAll(op, op.ints(1), unstack(op, op.input(2), 0));
}

Values lowerSplit(OpContext& op) {
    const Values items = split(op, op.input(1), 0, op.ints(2));
    return writeAll(op, countUpTo(std::ssize(items)), items);
}

Values lowerRead(OpContext& op) {
    const int64_t index = op.integer(1);
    return arrayInput(op).read(
        {index}, [&](const TensorList& items) { return Values{items.get(op, index, {})}; });
}

Values lowerGather(OpContext& op) {
    const Ints indices = op.ints(1);
    return arrayInput(op).read(indices, [&](const TensorList& items) {
        return Values{items.gather(op, indices, op.attribute<DeclaredShape>("element_shape", {}))};
    });
}

Values lowerConcat(OpContext& op) {
    const auto rest = op.attribute<DeclaredShape>("element_shape_except0", {});
    return arrayInput(op).read(countUpTo(arrayInput(op).size()), [&](const TensorList& items) {
        return items.concatenated(op, rest ? Shape{Shape::anySize} + *rest : rest);
    });
}

Values lowerSize(OpContext& op) {
    return {scalar(op, DType::Int32, static_cast<double>(arrayInput(op).size()))};
}

Values lowerClose(OpContext& op) {
    arrayInput(op).close();
    return {};
}

} // namespace

OpFamily arrayOps() {
    return {
        {"TensorArrayV3", OpKind::Container, "Makes an array of tensors, for a loop to fill.",
         "size", lowerTensorArray},
        {"TensorArrayWriteV3", OpKind::Container, "Writes one item of an array.",
         "array index item flow", lowerWrite},
        {"TensorArrayScatterV3", OpKind::Container,
         "Writes a tensor's rows into an array, at given positions.", "array indices tensor flow",
         lowerScatter},
        {"TensorArraySplitV3", OpKind::Container,
         "Cuts a tensor into runs of rows, and writes them into an array.",
         "array tensor lengths flow", lowerSplit},
        {"TensorArrayReadV3", OpKind::Container, "Reads one item of an array.", "array index flow",
         lowerRead},
        {"TensorArrayGatherV3", OpKind::Container, "Stacks some items of an array.",
         "array indices flow", lowerGather},
        {"TensorArrayConcatV3", OpKind::Container,
         "Joins the items of an array along their first axis.", "array flow", lowerConcat},
        {"TensorArraySizeV3", OpKind::Container, "Counts the items of an array.", "array flow",
         lowerSize},
        {"TensorArrayCloseV3", OpKind::Container, "Frees the items of an array.", "array",
         lowerClose},
    };
}

} // namespace kernelscope::ops::tensorflow
