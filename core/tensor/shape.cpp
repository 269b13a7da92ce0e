#include "core/tensor/shape.h"

#include "core/support/error.h"

#include <limits>

namespace kernelscope {
namespace {

int64_t saturatingProduct(int64_t a, int64_t b) {
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? std::numeric_limits<int64_t>::max() : product;
}

std::string joinSizes(const Shape& shape, std::string_view separator) {
    std::string text;
    for (const int64_t size : shape) {
        text += text.empty() ? "" : separator;
        text += size == Shape::anySize ? "?" : std::to_string(size);
    }
    return text;
}

} // namespace

int Shape::resolveAxis(int64_t axis) const {
    require(axis >= -rank() && axis < rank(), "axis {} is out of range for shape {}", axis, *this);
    return static_cast<int>(axis < 0 ? axis + rank() : axis);
}

int64_t Shape::count(int first, int last) const {
    int64_t count = 1;
    for (int axis = std::max(first, 0); axis < std::min(last, rank()); ++axis) {
        count = saturatingProduct(count, sizes_[axis]);
    }
    return count;
}

Shape Shape::slice(int first, int last) const {
    first = std::clamp(first, 0, rank());
    return Shape(Ints(begin() + first, begin() + std::clamp(last, first, rank())));
}

Shape Shape::with(int64_t axis, int64_t size) const {
    Shape result = *this;
    result[axis] = size;
    return result;
}

Shape Shape::without(int64_t axis) const {
    Ints sizes = sizes_;
    sizes.erase(sizes.begin() + resolveAxis(axis));
    return Shape(std::move(sizes));
}

Shape Shape::inserting(int64_t axis, int64_t size) const {
    require(axis >= -rank() - 1 && axis <= rank(), "a new axis {} is out of range for shape {}",
            axis, *this);
    Ints sizes = sizes_;
    sizes.insert(sizes.begin() + (axis < 0 ? axis + rank() + 1 : axis), size);
    return Shape(std::move(sizes));
}

Ints Shape::strides() const {
    Ints strides(sizes_.size(), 1);
    for (int axis = rank() - 1; axis > 0; --axis) {
        strides[axis - 1] = saturatingProduct(strides[axis], sizes_[axis]);
    }
    return strides;
}

Ints Shape::coordinatesOf(int64_t index) const {
    Ints coordinates(sizes_.size());
    for (int axis = rank() - 1; axis >= 0 && index > 0 && sizes_[axis] > 0; --axis) {
        coordinates[axis] = index % sizes_[axis];
        index /= sizes_[axis];
    }
    return coordinates;
}

int64_t Shape::indexOf(const Ints& coordinates) const {
    int64_t index = 0;
    for (int axis = 0; axis < rank(); ++axis) {
        index = index * sizes_[axis] + coordinates.at(axis);
    }
    return index;
}

bool Shape::admits(const Shape& actual) const {
    return std::ranges::equal(sizes_, actual.sizes_, [](int64_t wanted, int64_t size) {
        return wanted == anySize || wanted == size;
    });
}

bool Shape::isFixed() const {
    return std::ranges::all_of(sizes_, [](int64_t size) { return size >= 0; });
}

Shape operator+(const Shape& outer, const Shape& inner) {
    Ints sizes = outer.sizes();
    sizes.insert(sizes.end(), inner.begin(), inner.end());
    return Shape(std::move(sizes));
}

Shape broadcast(const Shape& a, const Shape& b) {
    Shape result = a.rank() >= b.rank() ? a : b;
    for (int axis = -std::min(a.rank(), b.rank()); axis < 0; ++axis) {
        require(a[axis] == b[axis] || a[axis] == 1 || b[axis] == 1,
                "shapes {} and {} cannot be broadcast together", a, b);
        result[axis] = a[axis] == 1 ? b[axis] : a[axis];
    }
    return result;
}

Ints broadcastStrides(const Shape& source, const Shape& target) {
    require(broadcast(source, target) == target, "shape {} cannot be broadcast to {}", source,
            target);
    const Ints dense = source.strides();
    Ints strides(target.rank() - source.rank(), 0);
    for (int axis = 0; axis < source.rank(); ++axis) {
        strides.push_back(source[axis] == 1 ? 0 : dense[axis]);
    }
    return strides;
}

std::string toString(const Shape& shape) {
    return fmt::format("[{}]", joinSizes(shape, ", "));
}

std::string toLabel(const Shape& shape) {
    return shape.rank() == 0 ? "scalar" : joinSizes(shape, "×");
}

} // namespace kernelscope
