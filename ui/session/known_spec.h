#pragma once

#include "core/debug/position.h"

namespace kernelscope {

class Session;

/// An output's dtype and shape: as it last ran, or else as stored or inferred. Null if unknown.
const TensorSpec* knownSpec(const Session& session, OutputRef output);

} // namespace kernelscope
