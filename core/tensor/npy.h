#pragma once

#include "core/tensor/tensor.h"

namespace kernelscope {

// NumPy's .npy format, versions 1 to 3, in either byte order and either axis order. Strings are
// `S` arrays; `U` arrays are read as UTF-8. NumPy has no bfloat16, so it is written as float32.

bool isNpy(std::string_view contents);
Tensor decodeNpy(std::string_view contents);
std::string encodeNpy(const Tensor& tensor);

Tensor readNpy(const std::string& path);
void writeNpy(const std::string& path, const Tensor& tensor);

} // namespace kernelscope
