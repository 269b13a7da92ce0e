#pragma once

#include "core/input/preprocessing.h"
#include "core/tensor/shape.h"

namespace kernelscope {

// Numbers as people type them, on the command line or in a form: separated by commas. Each
// refuses anything else.

std::vector<double> parseNumbers(std::string_view text);
/// "-1,1".
Preprocessing::Range parseRange(std::string_view text);
/// "1,256,256,3".
Shape parseShape(std::string_view text);

} // namespace kernelscope
