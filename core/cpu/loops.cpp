#include "core/cpu/loops.h"

#include <numeric>
#include <omp.h>

namespace kernelscope::cpu {

void parallelFor(int64_t count, int64_t cost, const std::function<void(int64_t, int64_t)>& body) {
    constexpr int64_t worthThreads = 1 << 15;
    if (count < 2 || count * cost < worthThreads) {
        body(0, count);
        return;
    }
#pragma omp parallel
    {
        const int64_t threads = omp_get_num_threads();
        const int64_t thread = omp_get_thread_num();
        body(count * thread / threads, count * (thread + 1) / threads);
    }
}

void forEachRow(const kernel::IndexSpace& space, const std::function<void(const Row&)>& body) {
    const Shape shape(space.sizes);
    const size_t inputs = space.strides.size();
    const int inner = shape.rank() - 1;
    parallelFor(shape.count(), 1, [&](int64_t begin, int64_t end) {
        Ints at = shape.coordinatesOf(begin);
        Row row;
        for (row.output = begin; row.output < end; row.output += row.length) {
            row.length = std::min(space.sizes[inner] - at[inner], end - row.output);
            for (size_t input = 0; input < inputs; ++input) {
                const Ints& strides = space.strides[input];
                row.offsets[input] =
                    std::inner_product(at.begin(), at.end(), strides.begin(), int64_t{0});
                row.steps[input] = strides[inner];
            }
            body(row);
            at[inner] = 0;
            for (int axis = inner - 1; axis >= 0 && ++at[axis] == space.sizes[axis]; --axis) {
                at[axis] = 0;
            }
        }
    });
}

} // namespace kernelscope::cpu
