#pragma once

#include "core/run/trace.h"

namespace kernelscope {

/// Saves a trace as Chrome trace events, which Perfetto opens: nodes, with their kernel calls and
/// shader passes nested inside, and a counter of live bytes.
void writeTrace(const std::string& path, const Model& model, const Trace& trace);

} // namespace kernelscope
