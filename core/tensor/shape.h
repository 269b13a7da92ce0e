#pragma once

#include "core/support/printable.h"

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace kernelscope {

using Ints = std::vector<int64_t>;

/// The sizes of a dense row-major tensor. A shape that a file declares may also hold `anySize`.
class Shape {
public:
    static constexpr int64_t anySize = -1;

    Shape() = default;
    Shape(std::initializer_list<int64_t> sizes) : sizes_(sizes) {}
    explicit Shape(Ints sizes) : sizes_(std::move(sizes)) {}

    int rank() const { return static_cast<int>(sizes_.size()); }
    const Ints& sizes() const { return sizes_; }
    auto begin() const { return sizes_.begin(); }
    auto end() const { return sizes_.end(); }

    /// A negative axis counts from the end. One out of range is refused.
    int64_t operator[](int64_t axis) const { return sizes_[resolveAxis(axis)]; }
    int64_t& operator[](int64_t axis) { return sizes_[resolveAxis(axis)]; }
    int resolveAxis(int64_t axis) const;

    /// The number of elements. It saturates rather than overflows.
    int64_t count() const { return count(0, rank()); }
    /// The same for axes first to last - 1, which are clamped to those that exist.
    int64_t count(int first, int last) const;
    Shape slice(int first, int last) const;

    Shape with(int64_t axis, int64_t size) const;
    Shape without(int64_t axis) const;
    /// With a new axis, which has the number `axis` in the result.
    Shape inserting(int64_t axis, int64_t size) const;

    /// Elements between neighbours along each axis.
    Ints strides() const;
    Ints coordinatesOf(int64_t index) const;
    int64_t indexOf(const Ints& coordinates) const;

    /// Whether `actual` has this rank and every size that this fixes.
    bool admits(const Shape& actual) const;
    bool isFixed() const;

    bool operator==(const Shape&) const = default;

private:
    Ints sizes_;
};

/// A shape as a file declares it: empty if even the rank is unknown.
using DeclaredShape = std::optional<Shape>;

Shape operator+(const Shape& outer, const Shape& inner);

/// NumPy's broadcasting. Shapes that do not fit are refused.
Shape broadcast(const Shape& a, const Shape& b);
/// Strides that read `source` as if it were broadcast to `target`.
Ints broadcastStrides(const Shape& source, const Shape& target);

/// For messages: "[1, 256, 256, 3]", with "?" for any size.
std::string toString(const Shape& shape);
/// For labels: "1×256×256×3", or "scalar".
std::string toLabel(const Shape& shape);

} // namespace kernelscope

template <>
struct fmt::formatter<kernelscope::Shape> : kernelscope::ToStringFormatter {};
