#include "core/kernels/routines/complex.h"

namespace kernelscope::routines {
namespace {

Routine realFunction(std::string_view name, double (*function)(Complex)) {
    return {name, [function](const Tensors& inputs) {
                const Tensor& x = inputs[0];
                Tensor result = Tensor::uninitialized({DType::Float64, x.shape()});
                std::ranges::transform(x.values<Complex>(), result.writable<double>().begin(),
                                       function);
                return Tensors{result.converted(partType(x.dtype()))};
            }};
}

} // namespace

Routine makeComplex() {
    return {"Complex", [](const Tensors& parts) {
                Tensor result =
                    Tensor::uninitialized({complexType(parts[0].dtype()), parts[0].shape()});
                std::ranges::transform(
                    parts[0].toDoubles(), parts[1].toDoubles(), result.writable<Complex>().begin(),
                    [](double real, double imaginary) { return Complex(real, imaginary); });
                return Tensors{result};
            }};
}

Routine imaginaryPart() {
    return realFunction("Imag", [](Complex value) { return value.imag(); });
}

Routine magnitude() {
    return realFunction("Magnitude", [](Complex value) { return std::abs(value); });
}

Routine angle() {
    return realFunction("Angle", [](Complex value) { return std::arg(value); });
}

Routine conjugate() {
    return {"Conjugate", [](const Tensors& inputs) {
                Tensor result = Tensor::uninitialized(inputs[0].spec());
                std::ranges::transform(inputs[0].values<Complex>(),
                                       result.writable<Complex>().begin(),
                                       [](Complex value) { return std::conj(value); });
                return Tensors{result};
            }};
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
