#pragma once

#include "core/run/backend.h"

namespace kernelscope {

using BackendFactory = std::function<std::unique_ptr<Backend>()>;

/// The OpenGL backend on a plain EGL context, which needs no display. Throws a machine error
/// where OpenGL 4.3 is missing.
std::unique_ptr<Backend> makeHeadlessGlBackend();

/// For the window. Call this on the GUI thread, where Qt makes surfaces; call the result on the
/// engine thread, where it makes the backend on a QOpenGLContext, or throws as above.
BackendFactory qtGlBackendFactory();

/// The names that `--shader` accepts, and the built-in body of one.
std::vector<std::string> shaderNames();
std::string builtInShaderBody(const std::string& name);

} // namespace kernelscope
