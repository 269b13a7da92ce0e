#pragma once

#include "core/run/flags.h"

class QWidget;

namespace kernelscope {

class Session;

/// A check box or a spin box that sets the flag at once, and follows it. It is named after it.
QWidget* makeFlagEditor(Session& session, Flag flag);

} // namespace kernelscope
