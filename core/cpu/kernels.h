#pragma once

#include "core/kernels/geometry.h"
#include "core/tensor/value.h"

namespace kernelscope::cpu {

/// Computes any kernel but an alias or a Routine. `output` is what outputSpec gave.
Tensor compute(const Kernel& kernel, const Values& inputs, const TensorSpec& output);

/// What each kernel below is given. It fills all of `output`, which is not empty.
struct Operands {
    std::vector<Tensor> inputs;
    Tensor output;
    /// The buffer of the second input, where a filter's layout is kept.
    Buffer* filter = nullptr;
};

void run(const kernel::Unary& unary, Operands& operands);
void run(const kernel::Binary& binary, Operands& operands);
void run(const kernel::Select& select, Operands& operands);
void run(const kernel::AddN& sum, Operands& operands);

void run(const kernel::FlipLeftRight& flip, Operands& operands);
void run(const kernel::Strided& strided, Operands& operands);
void run(const kernel::Pad& pad, Operands& operands);
void run(const kernel::Concat& concat, Operands& operands);
void run(const kernel::Gather& gather, Operands& operands);
void run(const kernel::Scatter& scatter, Operands& operands);

void run(const kernel::Reduce& reduce, Operands& operands);
void run(const kernel::ArgReduce& reduce, Operands& operands);
void run(const kernel::Scan& scan, Operands& operands);
void run(const kernel::Pool& pool, Operands& operands);

void run(const kernel::MatMul& product, Operands& operands);
void run(const kernel::Conv& conv, Operands& operands);
void run(const kernel::DepthwiseConv& conv, Operands& operands);
void run(const kernel::ConvTranspose& conv, Operands& operands);

void run(const kernel::Resize& resize, Operands& operands);
void run(const kernel::Sample& sample, Operands& operands);

} // namespace kernelscope::cpu
