#pragma once

#include "core/kernels/geometry.h"

#include <cmath>

namespace kernelscope::cpu {

/// Calls `body(begin, end)` on parts of 0..count, on several threads if `count * cost` elements
/// are worth it. The body must not throw.
void parallelFor(int64_t count, int64_t cost, const std::function<void(int64_t, int64_t)>& body);

/// Part of an index space's innermost axis.
struct Row {
    int64_t output = 0;
    int64_t length = 0;
    /// For each input, where it starts and how it advances.
    std::array<int64_t, 3> offsets{};
    std::array<int64_t, 3> steps{};
};

/// Covers the space with rows, in parallel.
void forEachRow(const kernel::IndexSpace& space, const std::function<void(const Row&)>& body);

/// Maximum and minimum that keep NaN.
template <typename T>
T larger(T a, T b) {
    return a > b || std::isnan(a) ? a : b;
}

template <typename T>
T smaller(T a, T b) {
    return a < b || std::isnan(a) ? a : b;
}

} // namespace kernelscope::cpu
