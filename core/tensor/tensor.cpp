#include "core/tensor/tensor.h"

#include "core/support/limits.h"

#include <fmt/format.h>

#include <cstring>
#include <new>

namespace kernelscope {
namespace {

constexpr std::align_val_t cacheLine{64};

std::shared_ptr<void> allocate(const TensorSpec& spec) {
    if (spec.dtype == DType::String) {
        return std::make_shared<std::string[]>(spec.shape.count());
    }
    return {::operator new(spec.bytes(), cacheLine),
            [](void* memory) { ::operator delete(memory, cacheLine); }};
}

template <typename T>
Tensor tensorOf(const TensorSpec& spec, DType source, std::vector<T> values) {
    require(spec.shape.count() == std::ssize(values), "{} values do not fill shape {}",
            values.size(), spec.shape);
    Tensor tensor = Tensor::uninitialized({source, spec.shape});
    std::ranges::move(values, tensor.writable<T>().begin());
    return tensor.converted(spec.dtype);
}

template <typename T>
std::vector<T> vectorOf(const Tensor& tensor) {
    const auto values = tensor.values<T>();
    return {values.begin(), values.end()};
}

} // namespace

void TensorSpec::checkLimits() const {
    require(shape.isFixed(), "shape {} has a negative dimension", shape);
    require(shape.rank() <= limits::nesting, "a tensor of rank {} is past the limit of {}",
            shape.rank(), limits::nesting);
    // An empty tensor's other sizes are limited too, so that products of two cannot overflow.
    const auto fits = [](int64_t size) { return size <= limits::tensorElements; };
    require(std::ranges::all_of(shape, fits) && fits(shape.count()) &&
                shape.count() * encodedBytes(dtype) <= limits::tensorBytes,
            "a {} tensor of shape {} is too large: the limit is 2³¹−1 elements and 4 GiB", dtype,
            shape);
}

std::string toLabel(const TensorSpec& spec) {
    return fmt::format("{} {}", spec.dtype, toLabel(spec.shape));
}

Tensor::Tensor() : spec_{DType::Float32, {0}} {}

Tensor Tensor::uninitialized(TensorSpec spec) {
    spec.checkLimits();
    Tensor tensor;
    tensor.data_ = allocate(spec);
    tensor.count_ = spec.shape.count();
    tensor.spec_ = std::move(spec);
    return tensor;
}

Tensor Tensor::zeros(TensorSpec spec) {
    Tensor tensor = uninitialized(std::move(spec));
    if (tensor.dtype() != DType::String) {
        std::memset(tensor.writableData(), 0, tensor.spec().bytes());
    }
    return tensor;
}

Tensor Tensor::scalar(DType dtype, double value) {
    return fromDoubles({dtype, {}}, {value});
}

Tensor Tensor::fromDoubles(const TensorSpec& spec, const std::vector<double>& values) {
    return tensorOf(spec, DType::Float64, values);
}

Tensor Tensor::fromInts(const TensorSpec& spec, const Ints& values) {
    return tensorOf(spec, DType::Int64, values);
}

Tensor Tensor::fromStrings(Shape shape, std::vector<std::string> values) {
    return tensorOf({DType::String, std::move(shape)}, DType::String, std::move(values));
}

double Tensor::number(int64_t index) const {
    return visitStorage(dtype(), [&]<typename T>() {
        const T& value = static_cast<const T*>(data())[index];
        if constexpr (std::is_same_v<T, std::string>) {
            return static_cast<double>(value.size());
        } else if constexpr (std::is_same_v<T, Complex>) {
            return std::abs(value);
        } else {
            return static_cast<double>(value);
        }
    });
}

std::string Tensor::text(int64_t index) const {
    if (dtype() == DType::Bool) {
        return number(index) != 0 ? "true" : "false";
    }
    return visitStorage(dtype(), [&]<typename T>() {
        const T& value = values<T>()[index];
        if constexpr (std::is_same_v<T, Complex>) {
            const std::complex<float> single(value);
            return dtype() == DType::Complex64
                       ? fmt::format("{}{:+}j", single.real(), single.imag())
                       : fmt::format("{}{:+}j", value.real(), value.imag());
        } else {
            return fmt::format("{}", value);
        }
    });
}

Ints Tensor::toInts() const {
    return vectorOf<int64_t>(converted(DType::Int64));
}

std::vector<double> Tensor::toDoubles() const {
    return vectorOf<double>(converted(DType::Float64));
}

Tensor Tensor::reshaped(Shape shape) const {
    require(shape.isFixed() && shape.count() == count_, "shape {} cannot be reshaped to {}",
            spec_.shape, shape);
    Tensor tensor = *this;
    tensor.spec_.shape = std::move(shape);
    return tensor;
}

} // namespace kernelscope
