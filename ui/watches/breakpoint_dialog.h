#pragma once

#include <cstddef>
#include <optional>

class QWidget;

namespace kernelscope {

class Session;

/// Opens a form for the breakpoint at that index in the settings, or else for a new one.
void editBreakpoint(Session& session, std::optional<size_t> index, QWidget* parent);

} // namespace kernelscope
