#pragma once

#include "core/run/backend.h"

namespace kernelscope {

std::unique_ptr<Backend> makeCpuBackend();

} // namespace kernelscope
