#pragma once

#include "core/tensor/dtype.h"
#include "core/tensor/shape.h"

#include <cstddef>
#include <memory>
#include <span>

namespace kernelscope {

struct TensorSpec {
    DType dtype = DType::Float32;
    Shape shape;

    /// Bytes in memory.
    int64_t bytes() const { return shape.count() * storageBytes(dtype); }
    /// Refuses negative sizes and tensors past the limits, before anything is allocated.
    void checkLimits() const;

    bool operator==(const TensorSpec&) const = default;
};

/// "float32 1×256×256×3".
std::string toLabel(const TensorSpec& spec);

/// Elements in host memory. Copies share them, and nothing writes them once the tensor has been
/// handed on, so a Tensor can cross threads.
class Tensor {
public:
    /// An empty float32 vector.
    Tensor();

    static Tensor uninitialized(TensorSpec spec);
    static Tensor zeros(TensorSpec spec);
    /// Converts the values to the dtype, as Cast does.
    static Tensor scalar(DType dtype, double value);
    static Tensor fromDoubles(const TensorSpec& spec, const std::vector<double>& values);
    static Tensor fromInts(const TensorSpec& spec, const Ints& values);
    static Tensor fromStrings(Shape shape, std::vector<std::string> values);
    /// From and to the dtype's own little-endian encoding, as files hold it. Not for strings.
    static Tensor decode(TensorSpec spec, std::span<const std::byte> bytes);
    std::vector<std::byte> encode() const;

    const TensorSpec& spec() const { return spec_; }
    DType dtype() const { return spec_.dtype; }
    const Shape& shape() const { return spec_.shape; }
    int64_t count() const { return count_; }

    /// T must be the dtype's storage type; another is refused.
    template <typename T>
    std::span<const T> values() const {
        checkStorage<T>();
        return {static_cast<const T*>(data()), static_cast<size_t>(count_)};
    }
    /// For filling a new tensor. Call narrow() after writing values that the dtype may not hold.
    template <typename T>
    std::span<T> writable() {
        checkStorage<T>();
        return {static_cast<T*>(data_.get()), static_cast<size_t>(count_)};
    }
    /// Wraps or rounds the stored values to what the dtype can hold.
    void narrow();

    const void* data() const { return data_.get(); }
    void* writableData() { return data_.get(); }

    /// One element as a number: the magnitude of a complex one, the length of a string.
    double number(int64_t index) const;
    /// One element as the shortest text that reads back the same.
    std::string text(int64_t index) const;
    /// All elements of a real tensor.
    Ints toInts() const;
    std::vector<double> toDoubles() const;

    /// Shares the elements.
    Tensor reshaped(Shape shape) const;
    /// TensorFlow's Cast: floats truncate towards zero, integers wrap, complex loses its
    /// imaginary part.
    Tensor converted(DType dtype) const;

private:
    template <typename T>
    void checkStorage() const {
        const auto isT = []<typename Stored>() { return std::is_same_v<Stored, T>; };
        require(visitStorage(dtype(), isT), "{} values cannot be used here", dtype());
    }

    TensorSpec spec_;
    int64_t count_ = 0;
    std::shared_ptr<void> data_;
};

} // namespace kernelscope
