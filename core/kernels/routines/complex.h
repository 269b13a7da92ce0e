#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

/// (real, imaginary), floats of one shape → complex numbers.
Routine makeComplex(const TensorSpec& part);

/// (x) → floats, or for the conjugate, complex numbers.
Routine imaginaryPart(const TensorSpec& x);
Routine magnitude(const TensorSpec& x);
Routine angle(const TensorSpec& x);
Routine conjugate(const TensorSpec& x);

/// The dtype of the parts of a complex dtype, and the reverse.
DType partType(DType complex);
DType complexType(DType part);

} // namespace kernelscope::routines
