#pragma once

#include "core/tensor/tensor.h"

class QIODevice;

namespace kernelscope {

/// Writes every element in full precision: a line for each position along all axes but the last,
/// or for each element of a vector. Strings are quoted, and one that a spreadsheet would take for
/// a formula starts with an apostrophe.
void writeCsv(QIODevice& device, const Tensor& tensor);

} // namespace kernelscope
