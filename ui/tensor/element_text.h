#pragma once

#include "core/tensor/tensor.h"

#include <QString>

namespace kernelscope {

/// "[0, 63, 124, 1]"; empty for a scalar.
QString coordinatesText(const Shape& shape, int64_t index);

/// A float to so many digits; anything else exactly, except that a long string is cut short.
QString elementText(const Tensor& tensor, int64_t index, int digits);

/// The first few elements: "[1, 224, 224, 3]", "0.5".
QString previewText(const Tensor& tensor);

} // namespace kernelscope
