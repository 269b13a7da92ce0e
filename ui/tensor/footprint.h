#pragma once

#include "core/run/trace.h"

namespace kernelscope {

/// Elements to light up in a tensor. There may be millions, so they are shared and never copied.
struct Footprint {
    TensorRecord tensor;
    std::shared_ptr<const Ints> indices;
};

} // namespace kernelscope
