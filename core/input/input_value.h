#pragma once

#include "core/input/inputs.h"

namespace kernelscope {

// The steps of prepareInput() that prepareInputs() also needs.

/// Refuses a shape that contradicts the input's own.
Port withShape(Port target, const DeclaredShape& shape);

/// What an input that is filled in gets: its free dimensions are 1, or an image's size.
TensorSpec fillingSpecOf(const Port& input);

PreparedInput fromArray(const Port& target, const Tensor& array, std::string description);

} // namespace kernelscope
