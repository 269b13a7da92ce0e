#include "core/input/arrays.h"

#include <cmath>
#include <random>

namespace kernelscope {
namespace {

Tensor convertWithoutLoss(const Tensor& array, DType dtype, const std::string& name) {
    if (array.dtype() == dtype) {
        return array;
    }
    require(isReal(array.dtype()) ? isReal(dtype) || isComplex(dtype)
                                  : isComplex(array.dtype()) && isComplex(dtype),
            "input '{}' needs {} values, but the array holds {}", name, dtype, array.dtype());
    Tensor converted = array.converted(dtype);
    const bool mayRound = isFloat(dtype) || isComplex(dtype);
    for (int64_t index = 0; index < array.count(); ++index) {
        const double after = converted.number(index);
        if (mayRound ? !std::isfinite(after) && std::isfinite(array.number(index))
                     : after != array.number(index)) {
            refuse("input '{}' needs {} values, and the array's {} at {} would be lost in "
                   "converting it",
                   name, dtype, array.text(index), Shape(array.shape().coordinatesOf(index)));
        }
    }
    return converted;
}

Tensor withFittingShape(const Tensor& array, const Shape& wanted, const std::string& name) {
    const Shape& shape = array.shape();
    if (wanted.admits(shape)) {
        return array;
    }
    if (const Shape batched = shape.inserting(0, 1); wanted.admits(batched)) {
        return array.reshaped(batched);
    }
    const bool isChannelsFirst =
        shape.rank() == 4 && wanted.admits({shape[0], shape[2], shape[3], shape[1]});
    refuse("input '{}' needs shape {}, but the array has {}{}", name, wanted, shape,
           isChannelsFirst ? "; if it is NCHW, transpose it with (0, 2, 3, 1)" : "");
}

} // namespace

Tensor fitArray(const Tensor& array, const Port& input) {
    const Tensor shaped = input.shape ? withFittingShape(array, *input.shape, input.name) : array;
    return convertWithoutLoss(shaped, input.dtype.value_or(array.dtype()), input.name);
}

Tensor seededNoise(const TensorSpec& spec, uint64_t seed, const std::string& name) {
    require(!isHandle(spec.dtype), "input '{}' is a {} handle, which cannot be filled in", name,
            spec.dtype);
    std::vector<uint32_t> key(name.size());
    std::ranges::transform(name, key.begin(), [](unsigned char letter) { return letter; });
    key.insert(key.end(), {static_cast<uint32_t>(seed), static_cast<uint32_t>(seed >> 32)});
    std::seed_seq sequence(key.begin(), key.end());
    // The standard fixes what this engine gives, but not what its distributions make of that.
    std::mt19937 random(sequence);

    Tensor tensor = Tensor::uninitialized(spec);
    visitStorage(spec.dtype, [&]<typename T>() {
        for (T& value : tensor.writable<T>()) {
            if constexpr (std::is_same_v<T, std::string>) {
                value = fmt::format("{:08x}", random());
            } else if constexpr (std::is_integral_v<T>) {
                value = static_cast<T>(random() & 1);
            } else {
                value = static_cast<T>(static_cast<float>(random() >> 8) * 0x1p-24F);
            }
        }
    });
    tensor.narrow();
    return tensor;
}

} // namespace kernelscope
