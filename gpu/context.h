#pragma once

#include <functional>
#include <memory>

namespace kernelscope::gpu {

/// An OpenGL 4.3 context with nothing to draw on. Destroying it frees all of its objects.
class Context {
public:
    virtual ~Context() = default;
    virtual void makeCurrent() = 0;
};

/// Both throw a machine error where there is no OpenGL 4.3.
std::unique_ptr<Context> makeEglContext();
/// Called on the GUI thread; the result is called on the thread that will use the context.
std::function<std::unique_ptr<Context>()> qtContextFactory();

[[noreturn]] void refuseWithoutOpenGl(const char* cause);

} // namespace kernelscope::gpu
