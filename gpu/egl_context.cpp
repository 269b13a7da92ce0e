#include "core/support/error.h"
#include "gpu/context.h"

#include <epoxy/egl.h>

#include <array>
#include <vector>

namespace kernelscope::gpu {
namespace {

/// Real devices first, as the driver lists them; Mesa's surfaceless platform last.
std::vector<EGLDisplay> candidateDisplays() {
    std::vector<EGLDisplay> displays;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        eglQueryDevicesEXT(devices.size(), devices.data(), &count);
        for (EGLint index = 0; index < count; ++index) {
            displays.push_back(
                eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices[index], nullptr));
        }
    }
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        displays.push_back(
            eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    }
    return displays;
}

class EglContext final : public Context {
public:
    EglContext(EGLDisplay display, EGLContext context) : display_(display), context_(context) {}

    // The display is shared by every context in the process, so it stays initialised.
    ~EglContext() override {
        if (eglGetCurrentContext() == context_) {
            eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
        eglDestroyContext(display_, context_);
    }

    void makeCurrent() override {
        if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
            refuseWithoutOpenGl("the EGL context cannot be made current");
        }
    }

private:
    EGLDisplay display_;
    EGLContext context_;
};

} // namespace

void refuseWithoutOpenGl(const char* cause) {
    throw Error(fmt::format("OpenGL 4.3 is not available: {}", cause), Error::Kind::Machine);
}

std::unique_ptr<Context> makeEglContext() {
    if (!epoxy_has_egl()) {
        refuseWithoutOpenGl("libEGL is not installed");
    }
    // clang-format off
    constexpr auto attributes = std::to_array<EGLint>({
        EGL_CONTEXT_MAJOR_VERSION, 4,
        EGL_CONTEXT_MINOR_VERSION, 3,
        EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET,
        EGL_NONE});
    // clang-format on
    for (EGLDisplay display : candidateDisplays()) {
        if (eglInitialize(display, nullptr, nullptr) == EGL_FALSE ||
            eglBindAPI(EGL_OPENGL_API) == EGL_FALSE) {
            continue;
        }
        if (EGLContext context =
                eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data())) {
            return std::make_unique<EglContext>(display, context);
        }
    }
    refuseWithoutOpenGl("no EGL driver offers it");
}

} // namespace kernelscope::gpu
