#include "core/formats/tensorflow/stored_values.h"

#include "core/formats/tensorflow/values.h"
#include "core/support/overloaded.h"

namespace kernelscope {
namespace {

template <typename T, typename List>
void storeElements(const Tensor& tensor, List& list) {
    for (const T& element : tensor.values<T>()) {
        list.Add(T(element));
    }
}

void storeConstant(const Constant& constant, proto::TensorValue& stored) {
    const TensorSpec& spec = constant.spec();
    storeSpec(spec, stored);
    // A list can be read in a text file, and need not repeat its last element.
    constexpr int64_t mostListed = 16;
    const Tensor listed = constant.stored();
    const bool asList = listed.count() <= mostListed || listed.count() < spec.shape.count();
    if (spec.dtype == DType::String) {
        storeElements<std::string>(listed, *stored.mutable_string_val());
    } else if (asList && spec.dtype == DType::Float32) {
        storeElements<float>(listed, *stored.mutable_float_val());
    } else if (asList && spec.dtype == DType::Int32) {
        storeElements<int32_t>(listed, *stored.mutable_int_val());
    } else {
        const std::vector<std::byte> bytes = constant.value().encode();
        stored.set_tensor_content(bytes.data(), bytes.size());
    }
}

template <typename T>
void storeList(const std::vector<T>& elements, proto::AttrList& list) {
    const Overloaded add{
        [&](bool value) { list.add_b(value); },
        [&](int64_t value) { list.add_i(value); },
        [&](float value) { list.add_f(value); },
        [&](const std::string& value) { list.add_s(value); },
        [&](DType value) { list.add_type(storedDType(value)); },
        [&](const DeclaredShape& value) { storeShape(value, *list.add_shape()); },
        [&](const ConstantPtr& value) { storeConstant(*value, *list.add_tensor()); },
        [&](const FunctionName& value) { list.add_func()->set_name(value.name); },
    };
    std::for_each(elements.begin(), elements.end(), add);
}

} // namespace

proto::DataType storedDType(DType dtype) {
    int type = proto::DT_FLOAT;
    while (findDType(type) != dtype) {
        ++type;
    }
    return static_cast<proto::DataType>(type);
}

void storeShape(const DeclaredShape& shape, proto::TensorShape& stored) {
    stored.set_unknown_rank(!shape);
    for (const int64_t size : shape.value_or(Shape())) {
        stored.add_dim()->set_size(size);
    }
}

void storeSpec(const TensorSpec& spec, proto::TensorValue& stored) {
    stored.set_dtype(storedDType(spec.dtype));
    storeShape(spec.shape, *stored.mutable_tensor_shape());
}

void storeAttribute(const Attribute& attribute, proto::AttrValue& stored) {
    const Overloaded store{
        [&](std::monostate) { stored.mutable_list(); },
        [&](bool value) { stored.set_b(value); },
        [&](int64_t value) { stored.set_i(value); },
        [&](float value) { stored.set_f(value); },
        [&](const std::string& value) { stored.set_s(value); },
        [&](DType value) { stored.set_type(storedDType(value)); },
        [&](const DeclaredShape& value) { storeShape(value, *stored.mutable_shape()); },
        [&](const ConstantPtr& value) { storeConstant(*value, *stored.mutable_tensor()); },
        [&](const FunctionName& value) { stored.mutable_func()->set_name(value.name); },
        [&]<typename T>(const std::vector<T>& list) { storeList(list, *stored.mutable_list()); },
    };
    std::visit(store, attribute);
}

} // namespace kernelscope
