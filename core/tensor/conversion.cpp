// The members of Tensor that change how elements are represented.

#include "core/tensor/tensor.h"

#include <QFloat16>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace kernelscope {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

/// Qt 6.4 converts to half precision without rounding to even where the CPU lacks F16C, and
/// the result must not depend on the machine.
float roundToHalf(float value) {
    const float magnitude = std::abs(value);
    if (!(magnitude < 65520.0F)) {
        return value * std::numeric_limits<float>::infinity();
    }
    // Adding a number whose last place is the half's last place makes the hardware round.
    const uint32_t exponent = std::bit_cast<uint32_t>(magnitude) & 0x7F800000U;
    const float shift = std::max(std::bit_cast<float>(exponent) * 8192.0F, 0.5F);
    return std::copysign(magnitude + shift - shift, value);
}

struct Half {
    explicit Half(float value) : bits(roundToHalf(value)) {}
    explicit operator float() const { return bits; }
    qfloat16 bits;
};

struct BFloat {
    explicit BFloat(float value) {
        const auto wide = std::bit_cast<uint32_t>(value);
        bits = std::isnan(value) ? 0x7FC0 : (wide + 0x7FFF + ((wide >> 16) & 1)) >> 16;
    }
    explicit operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
    uint16_t bits;
};

struct Flag {
    explicit Flag(int32_t value) : byte(value != 0 ? 1 : 0) {}
    explicit operator int32_t() const { return byte != 0 ? 1 : 0; }
    uint8_t byte;
};

/// Calls `visitor<Stored, Encoded>()` for a dtype that is held widened; false for any other.
template <typename Visitor>
bool visitWidened(DType dtype, Visitor visitor) {
    switch (dtype) {
    case DType::Bool:
        visitor.template operator()<int32_t, Flag>();
        return true;
    case DType::Int8:
        visitor.template operator()<int32_t, int8_t>();
        return true;
    case DType::UInt8:
        visitor.template operator()<int32_t, uint8_t>();
        return true;
    case DType::Int16:
        visitor.template operator()<int32_t, int16_t>();
        return true;
    case DType::UInt16:
        visitor.template operator()<int32_t, uint16_t>();
        return true;
    case DType::UInt32:
        visitor.template operator()<int64_t, uint32_t>();
        return true;
    case DType::Float16:
        visitor.template operator()<float, Half>();
        return true;
    case DType::BFloat16:
        visitor.template operator()<float, BFloat>();
        return true;
    case DType::Complex64:
        visitor.template operator()<Complex, std::complex<float>>();
        return true;
    default:
        return false;
    }
}

/// Out of range is undefined in C++; TensorFlow on x86 gives the lowest integer.
template <typename To, typename From>
To truncated(From value) {
    constexpr To lowest = std::numeric_limits<To>::lowest();
    constexpr To halfRange = std::numeric_limits<To>::max() / 2 + 1;
    const bool fits =
        value >= static_cast<From>(lowest) && value < static_cast<From>(halfRange) * 2;
    return fits ? static_cast<To>(value) : lowest;
}

template <typename To, typename From>
To convertElement(From value) {
    if constexpr (std::is_same_v<From, Complex> && !std::is_same_v<To, Complex>) {
        return convertElement<To>(value.real());
    } else if constexpr (std::is_floating_point_v<From> && std::is_integral_v<To>) {
        return truncated<To>(value);
    } else {
        return static_cast<To>(value);
    }
}

} // namespace

Tensor Tensor::decode(TensorSpec spec, std::span<const std::byte> bytes) {
    spec.checkLimits();
    const int64_t needed = spec.shape.count() * encodedBytes(spec.dtype);
    require(encodedBytes(spec.dtype) > 0, "{} values have no fixed size", spec.dtype);
    require(std::ssize(bytes) == needed, "{} {} needs {} bytes, but has {}", spec.dtype, spec.shape,
            needed, bytes.size());
    Tensor tensor = uninitialized(std::move(spec));
    const bool widened = visitWidened(tensor.dtype(), [&]<typename Stored, typename Encoded>() {
        const std::byte* next = bytes.data();
        Encoded element(Stored{});
        for (Stored& value : tensor.writable<Stored>()) {
            std::memcpy(static_cast<void*>(&element), next, sizeof element);
            value = static_cast<Stored>(element); // NOLINT(bugprone-signed-char-misuse): int8
            next += sizeof element;
        }
    });
    if (!widened) {
        std::ranges::copy(bytes, static_cast<std::byte*>(tensor.writableData()));
    }
    return tensor;
}

std::vector<std::byte> Tensor::encode() const {
    require(encodedBytes(dtype()) > 0, "{} values have no fixed size", dtype());
    std::vector<std::byte> bytes(count_ * encodedBytes(dtype()));
    const bool widened = visitWidened(dtype(), [&]<typename Stored, typename Encoded>() {
        std::byte* next = bytes.data();
        for (const Stored& value : values<Stored>()) {
            const auto element = static_cast<Encoded>(value);
            std::memcpy(next, &element, sizeof element);
            next += sizeof element;
        }
    });
    if (!widened) {
        std::copy_n(static_cast<const std::byte*>(data()), bytes.size(), bytes.begin());
    }
    return bytes;
}

void Tensor::narrow() {
    visitWidened(dtype(), [&]<typename Stored, typename Encoded>() {
        for (Stored& value : writable<Stored>()) {
            if constexpr (std::is_same_v<Encoded, Half>) {
                value = roundToHalf(value);
            } else {
                // NOLINTNEXTLINE(bugprone-signed-char-misuse): int8 is a number
                value = static_cast<Stored>(static_cast<Encoded>(value));
            }
        }
    });
}

Tensor Tensor::converted(DType dtype) const {
    if (dtype == spec_.dtype) {
        return *this;
    }
    require(std::max(dtype, spec_.dtype) < DType::String, "{} cannot be converted to {}",
            spec_.dtype, dtype);
    Tensor result = uninitialized({dtype, shape()});
    visitNumeric(spec_.dtype, [&]<typename From>() {
        if (dtype == DType::Bool) {
            std::ranges::transform(values<From>(), result.writable<int32_t>().begin(),
                                   [](From value) { return value != From{}; });
            return;
        }
        visitNumeric(dtype, [&]<typename To>() {
            std::ranges::transform(values<From>(), result.writable<To>().begin(),
                                   [](From value) { return convertElement<To>(value); });
        });
    });
    result.narrow();
    return result;
}

} // namespace kernelscope
