#include "core/kernels/routines/complex.h"

namespace kernelscope::routines {
namespace {

Routine mapping(std::string_view name, const TensorSpec& result, Complex (*function)(Complex)) {
    return giving(name, result, [function](const Tensors& inputs) {
        Tensor mapped = Tensor::uninitialized({DType::Complex128, inputs[0].shape()});
        std::ranges::transform(inputs[0].values<Complex>(), mapped.writable<Complex>().begin(),
                               function);
        return mapped;
    });
}

TensorSpec partSpec(const TensorSpec& x) {
    return {partType(x.dtype), x.shape};
}

} // namespace

Routine makeComplex(const TensorSpec& part) {
    const TensorSpec spec{complexType(part.dtype), part.shape};
    return giving("Complex", spec, [spec](const Tensors& parts) {
        Tensor result = Tensor::uninitialized(spec);
        std::ranges::transform(
            parts[0].toDoubles(), parts[1].toDoubles(), result.writable<Complex>().begin(),
            [](double real, double imaginary) { return Complex(real, imaginary); });
        return result;
    });
}

Routine imaginaryPart(const TensorSpec& x) {
    return mapping("Imag", partSpec(x), [](Complex value) { return Complex(value.imag()); });
}

Routine magnitude(const TensorSpec& x) {
    return mapping("Magnitude", partSpec(x),
                   [](Complex value) { return Complex(std::abs(value)); });
}

Routine angle(const TensorSpec& x) {
    return mapping("Angle", partSpec(x), [](Complex value) { return Complex(std::arg(value)); });
}

Routine conjugate(const TensorSpec& x) {
    return mapping("Conjugate", x, [](Complex value) { return std::conj(value); });
}

DType partType(DType complex) {
    require(isComplex(complex), "it needs complex numbers, not {}", complex);
    return complex == DType::Complex64 ? DType::Float32 : DType::Float64;
}

DType complexType(DType part) {
    require(isFloat(part), "it needs floats, not {}", part);
    return part == DType::Float64 ? DType::Complex128 : DType::Complex64;
}

} // namespace kernelscope::routines
