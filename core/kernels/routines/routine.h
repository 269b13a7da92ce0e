#pragma once

#include "core/kernels/kernel.h"

/// Makers of Routine kernels. A comment gives the tensors that the routine takes, then its
/// results. A routine that only rearranges elements gives positions, for a Gather to follow.
namespace kernelscope::routines {

using kernel::Routine;
using Tensors = std::vector<Tensor>;

/// A routine with one result of a known spec, to whose dtype the computed tensor is converted.
inline Routine giving(std::string_view name, const TensorSpec& result,
                      std::function<Tensor(const Tensors&)> compute) {
    result.checkLimits();
    return {name,
            [compute = std::move(compute), dtype = result.dtype](const Tensors& inputs) {
                return Tensors{compute(inputs).converted(dtype)};
            },
            result};
}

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
