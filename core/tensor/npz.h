#pragma once

#include "core/tensor/tensor.h"

namespace kernelscope {

struct NamedTensor {
    std::string name;
    Tensor value;
};

// NumPy's .npz format: a zip archive of .npy files, stored or compressed.

bool isZip(std::string_view contents);
/// In the archive's order.
std::vector<NamedTensor> decodeNpz(std::string_view contents);

std::vector<NamedTensor> readNpz(const std::string& path);
/// Of tensors with the same name, the last is kept.
void writeNpz(const std::string& path, const std::vector<NamedTensor>& tensors);

} // namespace kernelscope
