#pragma once

#include "core/support/error.h"
#include "core/support/printable.h"

#include <complex>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace kernelscope {

/// Ordered by width within each family, so that the larger of two is the wider.
enum class DType : uint8_t {
    Bool,
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Int64,
    UInt64,
    Float16,
    BFloat16,
    Float32,
    Float64,
    Complex64,
    Complex128,
    String,
    Resource, ///< A handle to a table or an array; it has no elements of its own.
    Variant,  ///< Likewise, for a list.
};

/// The C++ type that holds a dtype's elements in memory. Narrow dtypes are held widened, so
/// kernels exist for few types, and every dtype that shaders handle is four bytes on both sides.
enum class Storage : uint8_t {
    Int32, ///< Also bool and the 8- and 16-bit integers.
    Int64, ///< Also uint32.
    UInt64,
    Float, ///< Also float16 and bfloat16.
    Double,
    Complex, ///< Both complex dtypes.
    String,
    None, ///< Handles.
};

using Complex = std::complex<double>;

/// NumPy's name: "float32".
std::string_view toString(DType dtype);
std::optional<DType> dtypeNamed(std::string_view name);

Storage storageOf(DType dtype);
/// Bytes of one element in memory, and in a file (0 for strings and handles).
int storageBytes(DType dtype);
int encodedBytes(DType dtype);

constexpr bool isInteger(DType dtype) {
    return dtype >= DType::Int8 && dtype <= DType::UInt64;
}
constexpr bool isFloat(DType dtype) {
    return dtype >= DType::Float16 && dtype <= DType::Float64;
}
constexpr bool isComplex(DType dtype) {
    return dtype == DType::Complex64 || dtype == DType::Complex128;
}
/// Bool, integer or float.
constexpr bool isReal(DType dtype) {
    return dtype <= DType::Float64;
}
constexpr bool isHandle(DType dtype) {
    return dtype >= DType::Resource;
}

/// Calls `visitor.template operator()<T>()` with the storage type of a real dtype.
template <typename Visitor>
decltype(auto) visitReal(DType dtype, Visitor&& visitor) {
    switch (storageOf(dtype)) {
    case Storage::Int32:
        return visitor.template operator()<int32_t>();
    case Storage::Int64:
        return visitor.template operator()<int64_t>();
    case Storage::UInt64:
        return visitor.template operator()<uint64_t>();
    case Storage::Float:
        return visitor.template operator()<float>();
    case Storage::Double:
        return visitor.template operator()<double>();
    default:
        refuse("{} values cannot be used here", toString(dtype));
    }
}

/// As visitReal, and for complex dtypes too.
template <typename Visitor>
decltype(auto) visitNumeric(DType dtype, Visitor&& visitor) {
    return isComplex(dtype) ? visitor.template operator()<Complex>() : visitReal(dtype, visitor);
}

/// As visitNumeric, and for strings too.
template <typename Visitor>
decltype(auto) visitStorage(DType dtype, Visitor&& visitor) {
    return dtype == DType::String ? visitor.template operator()<std::string>()
                                  : visitNumeric(dtype, visitor);
}

} // namespace kernelscope

template <>
struct fmt::formatter<kernelscope::DType> : kernelscope::ToStringFormatter {};
