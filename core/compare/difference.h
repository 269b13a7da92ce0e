#pragma once

#include "core/tensor/tensor.h"

namespace kernelscope {

/// How far two tensors are apart. The same NaN or infinity on both sides is no difference.
struct Difference {
    enum class Kind {
        Values,
        Overflow, ///< An infinity on one side only.
        Nan,      ///< A NaN on one side only.
        Shape,    ///< Also dtypes that cannot be compared.
    };

    Kind kind = Kind::Values;
    /// The largest absolute difference, as a share of the largest finite magnitude on either side.
    /// Infinite for any kind but Values.
    double error = 0;
    /// The element that differs most.
    int64_t worst = 0;
};

Difference differenceOf(const Tensor& a, const Tensor& b);

/// "overflow", "NaN", "shape", "values".
std::string_view kindName(Difference::Kind kind);

enum class Metric {
    Signed, ///< b - a.
    Absolute,
    Relative, ///< As a share of the larger of the two elements.
    Ulps,     ///< Steps between neighbouring values of float32, or of the integers.
};

/// For each element, as float32; NaN or infinite where only one side is. Refuses unequal shapes.
Tensor differenceTensor(const Tensor& a, const Tensor& b, Metric metric);

/// Over the elements that are finite on both sides.
struct Similarity {
    double largestAbsolute = 0;
    double largestRelative = 0;
    double largestUlps = 0;
    double cosine = 1;
    /// In decibels, against the largest magnitude in `a`; infinite if the two are equal.
    double psnr = 0;
};

/// Refuses unequal shapes.
Similarity similarityOf(const Tensor& a, const Tensor& b);

} // namespace kernelscope
