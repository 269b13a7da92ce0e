#include "core/tensor/dtype.h"

#include <array>

namespace kernelscope {
namespace {

struct Traits {
    std::string_view name;
    Storage storage;
    int encodedBytes;
};

constexpr auto traits = std::to_array<Traits>({
    {"bool", Storage::Int32, 1},
    {"int8", Storage::Int32, 1},
    {"uint8", Storage::Int32, 1},
    {"int16", Storage::Int32, 2},
    {"uint16", Storage::Int32, 2},
    {"int32", Storage::Int32, 4},
    {"uint32", Storage::Int64, 4},
    {"int64", Storage::Int64, 8},
    {"uint64", Storage::UInt64, 8},
    {"float16", Storage::Float, 2},
    {"bfloat16", Storage::Float, 2},
    {"float32", Storage::Float, 4},
    {"float64", Storage::Double, 8},
    {"complex64", Storage::Complex, 8},
    {"complex128", Storage::Complex, 16},
    {"string", Storage::String, 0},
    {"resource", Storage::None, 0},
    {"variant", Storage::None, 0},
});

const Traits& traitsOf(DType dtype) {
    return traits[static_cast<size_t>(dtype)];
}

} // namespace

std::string_view toString(DType dtype) {
    return traitsOf(dtype).name;
}

std::optional<DType> dtypeNamed(std::string_view name) {
    const auto* found = std::ranges::find(traits, name, &Traits::name);
    if (found == traits.end()) {
        return std::nullopt;
    }
    return static_cast<DType>(found - traits.begin());
}

Storage storageOf(DType dtype) {
    return traitsOf(dtype).storage;
}

int storageBytes(DType dtype) {
    return isHandle(dtype) ? 0 : visitStorage(dtype, []<typename T>() { return int{sizeof(T)}; });
}

int encodedBytes(DType dtype) {
    return traitsOf(dtype).encodedBytes;
}

} // namespace kernelscope
