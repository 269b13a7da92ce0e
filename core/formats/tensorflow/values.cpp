#include "core/formats/tensorflow/values.h"

namespace kernelscope {
namespace {

DType convertDType(int type) {
    const std::optional<DType> dtype = findDType(type);
    if (!dtype) {
        const std::string& name = proto::DataType_Name(type);
        refuse("the dtype {} is not supported", name.empty() ? "that it names" : name);
    }
    return *dtype;
}

template <typename Element, typename List>
Tensor decodeList(DType dtype, const List& list) {
    const std::vector<Element> elements(list.begin(), list.end());
    const auto bytes = std::as_bytes(std::span(elements));
    return Tensor::decode({dtype, {std::ssize(bytes) / encodedBytes(dtype)}}, bytes);
}

/// The elements that the message lists, as a vector.
Tensor listedElements(const proto::TensorValue& tensor, DType dtype) {
    switch (dtype) {
    case DType::Bool:
        return decodeList<uint8_t>(dtype, tensor.bool_val());
    case DType::UInt32:
        return decodeList<uint32_t>(dtype, tensor.uint32_val());
    case DType::Int64:
        return decodeList<int64_t>(dtype, tensor.int64_val());
    case DType::UInt64:
        return decodeList<uint64_t>(dtype, tensor.uint64_val());
    case DType::Float16:
    case DType::BFloat16:
        return decodeList<uint16_t>(dtype, tensor.half_val());
    case DType::Float32:
        return decodeList<float>(dtype, tensor.float_val());
    case DType::Float64:
        return decodeList<double>(dtype, tensor.double_val());
    case DType::Complex64:
        return decodeList<float>(dtype, tensor.scomplex_val());
    case DType::Complex128:
        return decodeList<double>(dtype, tensor.dcomplex_val());
    case DType::String:
        return Tensor::fromStrings({tensor.string_val_size()},
                                   {tensor.string_val().begin(), tensor.string_val().end()});
    default:
        return decodeList<int32_t>(DType::Int32, tensor.int_val()).converted(dtype);
    }
}

/// TensorFlow leaves out the elements that repeat the last one.
Tensor padWithLast(const Tensor& listed, const TensorSpec& spec) {
    if (listed.count() == 0) {
        return Tensor::zeros(spec);
    }
    Tensor tensor = Tensor::uninitialized(spec);
    visitStorage(spec.dtype, [&]<typename T>() {
        const auto values = tensor.writable<T>();
        const auto rest = std::ranges::copy(listed.values<T>(), values.begin()).out;
        std::fill(rest, values.end(), listed.values<T>().back());
    });
    return tensor;
}

/// In `tensor_content`, all the lengths come first, as varints, and then all the text.
Tensor unpackStrings(const TensorSpec& spec, const std::string& content) {
    const char* damaged = "the stored strings are damaged";
    require(spec.shape.count() <= std::ssize(content), "{}", damaged);
    google::protobuf::io::CodedInputStream stream(reinterpret_cast<const uint8_t*>(content.data()),
                                                  static_cast<int>(content.size()));
    std::vector<int> lengths(spec.shape.count());
    for (int& length : lengths) {
        require(stream.ReadVarintSizeAsInt(&length), "{}", damaged);
    }
    Tensor tensor = Tensor::uninitialized(spec);
    for (size_t index = 0; std::string & text : tensor.writable<std::string>()) {
        const int length = lengths[index++];
        require(length <= std::ssize(content) && stream.ReadString(&text, length), "{}", damaged);
    }
    return tensor;
}

template <typename List, typename Convert>
auto convertEach(List&& list, Convert convert) {
    std::vector<decltype(convert(*list.begin()))> converted;
    converted.reserve(list.size());
    for (auto& element : list) {
        converted.push_back(convert(element));
    }
    return converted;
}

FunctionName convertFunction(const proto::FunctionReference& function) {
    return {function.name()};
}

Attribute convertList(proto::AttrList& list) {
    if (list.i_size() > 0) {
        return Ints(list.i().begin(), list.i().end());
    }
    if (list.s_size() > 0) {
        return std::vector<std::string>(list.s().begin(), list.s().end());
    }
    if (list.f_size() > 0) {
        return std::vector<float>(list.f().begin(), list.f().end());
    }
    if (list.b_size() > 0) {
        return std::vector<bool>(list.b().begin(), list.b().end());
    }
    if (list.type_size() > 0) {
        return convertEach(list.type(), convertDType);
    }
    if (list.shape_size() > 0) {
        return convertEach(list.shape(), convertShape);
    }
    if (list.tensor_size() > 0) {
        return convertEach(*list.mutable_tensor(), convertTensor);
    }
    if (list.func_size() > 0) {
        return convertEach(list.func(), convertFunction);
    }
    return {};
}

} // namespace

std::optional<DType> findDType(int type) {
    static const std::unordered_map<int, DType> dtypes = {
        {proto::DT_BOOL, DType::Bool},
        {proto::DT_INT8, DType::Int8},
        {proto::DT_UINT8, DType::UInt8},
        {proto::DT_INT16, DType::Int16},
        {proto::DT_UINT16, DType::UInt16},
        {proto::DT_INT32, DType::Int32},
        {proto::DT_UINT32, DType::UInt32},
        {proto::DT_INT64, DType::Int64},
        {proto::DT_UINT64, DType::UInt64},
        {proto::DT_HALF, DType::Float16},
        {proto::DT_BFLOAT16, DType::BFloat16},
        {proto::DT_FLOAT, DType::Float32},
        {proto::DT_DOUBLE, DType::Float64},
        {proto::DT_COMPLEX64, DType::Complex64},
        {proto::DT_COMPLEX128, DType::Complex128},
        {proto::DT_STRING, DType::String},
        {proto::DT_RESOURCE, DType::Resource},
        {proto::DT_VARIANT, DType::Variant},
    };
    constexpr int referenceOffset = proto::DT_FLOAT_REF - proto::DT_FLOAT;
    const auto found = dtypes.find(type > referenceOffset ? type - referenceOffset : type);
    return found == dtypes.end() ? std::nullopt : std::optional(found->second);
}

DeclaredShape convertShape(const proto::TensorShape& shape) {
    if (shape.unknown_rank()) {
        return std::nullopt;
    }
    return Shape(convertEach(shape.dim(), [](const proto::TensorShape::Dim& dim) {
        return std::max(dim.size(), Shape::anySize);
    }));
}

bool hasElements(const proto::TensorValue& tensor) {
    const std::optional<DType> dtype = findDType(tensor.dtype());
    return !tensor.tensor_content().empty() ||
           (dtype && !isHandle(*dtype) && listedElements(tensor, *dtype).count() > 0);
}

ConstantPtr convertTensor(proto::TensorValue& tensor) {
    const DeclaredShape shape = convertShape(tensor.tensor_shape());
    require(shape.has_value(), "the stored tensor has no shape");
    const TensorSpec spec{convertDType(tensor.dtype()), *shape};
    require(!isHandle(spec.dtype), "a stored {} is not supported", spec.dtype);
    spec.checkLimits();

    if (tensor.tensor_content().empty()) {
        const Tensor listed = listedElements(tensor, spec.dtype);
        if (shape->count() == 0) {
            return std::make_shared<Constant>(Tensor::zeros(spec));
        }
        require(listed.count() <= shape->count(), "{} values are stored for shape {}",
                listed.count(), *shape);
        if (listed.count() == shape->count()) {
            return std::make_shared<Constant>(listed.reshaped(*shape));
        }
        return std::make_shared<Constant>(
            spec, [listed, spec] { return padWithLast(listed, spec); }, listed);
    }
    if (spec.dtype == DType::String) {
        return std::make_shared<Constant>(unpackStrings(spec, tensor.tensor_content()));
    }
    const int64_t needed = shape->count() * encodedBytes(spec.dtype);
    require(std::ssize(tensor.tensor_content()) == needed,
            "{} {} needs {} bytes, but {} are stored", spec.dtype, *shape, needed,
            tensor.tensor_content().size());
    return std::make_shared<Constant>(
        spec, [spec, content = std::move(*tensor.mutable_tensor_content())] {
            return Tensor::decode(spec, std::as_bytes(std::span(content)));
        });
}

Attribute convertAttribute(proto::AttrValue& value) {
    switch (value.value_case()) {
    case proto::AttrValue::kList:
        return convertList(*value.mutable_list());
    case proto::AttrValue::kS:
        return std::move(*value.mutable_s());
    case proto::AttrValue::kI:
        return value.i();
    case proto::AttrValue::kF:
        return value.f();
    case proto::AttrValue::kB:
        return value.b();
    case proto::AttrValue::kType:
        // An optional type that was left unset.
        return value.type() == proto::DT_INVALID ? Attribute() : convertDType(value.type());
    case proto::AttrValue::kShape:
        return convertShape(value.shape());
    case proto::AttrValue::kTensor:
        return convertTensor(*value.mutable_tensor());
    case proto::AttrValue::kPlaceholder:
        return "$" + value.placeholder();
    case proto::AttrValue::kFunc:
        return convertFunction(value.func());
    default:
        return {};
    }
}

} // namespace kernelscope
