#pragma once

#include "core/kernels/kernel.h"

/// Makers of Routine kernels. A comment gives the tensors that the routine takes, then its
/// results. A routine that only rearranges elements gives positions, for a Gather to follow.
namespace kernelscope::routines {

using kernel::Routine;
using Tensors = std::vector<Tensor>;

inline Tensor intVector(const Ints& values, DType dtype = DType::Int64) {
    return Tensor::fromInts({dtype, {std::ssize(values)}}, values);
}

/// The elements of a tensor that must hold integers and have that rank.
inline Ints integersOf(const Tensor& tensor, int rank, std::string_view what) {
    require(isInteger(tensor.dtype()) && tensor.shape().rank() == rank,
            "{} must be integers of rank {}, not {} {}", what, rank, tensor.dtype(),
            tensor.shape());
    return tensor.toInts();
}

} // namespace kernelscope::routines
