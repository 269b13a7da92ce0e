#pragma once

#include <cstdint>

namespace kernelscope::limits {

constexpr int64_t fileBytes = int64_t{2} << 30; ///< One protobuf or JSON file.
constexpr int nodes = 1'000'000;
constexpr int nesting = 256; ///< Of messages, loops and function calls.
constexpr int64_t tensorElements = (int64_t{1} << 31) - 1;
constexpr int64_t tensorBytes = int64_t{4} << 30;
constexpr int64_t parts = 4'000'000; ///< Tensors in one list, or cut from one tensor.
constexpr int64_t defaultLoopIterations = 100'000;

} // namespace kernelscope::limits
