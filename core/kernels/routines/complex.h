#pragma once

#include "core/kernels/routines/routine.h"

namespace kernelscope::routines {

/// (real, imaginary), floats of one shape → complex numbers.
Routine makeComplex();

/// (x) → floats, or for the conjugate, complex numbers.
Routine imaginaryPart();
Routine magnitude();
Routine angle();
Routine conjugate();

/// The dtype of the parts of a complex dtype, and the reverse.
DType partType(DType complex);
DType complexType(DType part);

} // namespace kernelscope::routines
