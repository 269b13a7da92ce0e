#pragma once

#include "core/graph/model.h"

namespace kernelscope {

/// An array in the input's dtype, with a batch of one added if that is missing. Refuses a shape
/// that does not fit, and a conversion that would lose more than float rounding does.
Tensor fitArray(const Tensor& array, const Port& input);

/// The same for a given seed and name on every machine. Floats lie in 0…1, and integers, which
/// may be indices, are 0 or 1.
Tensor seededNoise(const TensorSpec& spec, uint64_t seed, const std::string& name);

} // namespace kernelscope
