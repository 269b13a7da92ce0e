#include "gpu/context.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLDebugLogger>

namespace kernelscope::gpu {
namespace {

QSurfaceFormat computeFormat() {
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(4, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    format.setOption(QSurfaceFormat::ResetNotification);
    format.setOption(QSurfaceFormat::DebugContext,
                     qEnvironmentVariableIsSet("KERNELSCOPE_GL_DEBUG"));
    return format;
}

class QtContext final : public Context {
public:
    explicit QtContext(std::shared_ptr<QOffscreenSurface> surface) : surface_(std::move(surface)) {
        context_.setFormat(computeFormat());
        if (!context_.create() || context_.format().version() < qMakePair(4, 3)) {
            refuseWithoutOpenGl("the display's driver does not offer it");
        }
        QtContext::makeCurrent();
        if (computeFormat().testOption(QSurfaceFormat::DebugContext) && logger_.initialize()) {
            QObject::connect(&logger_, &QOpenGLDebugLogger::messageLogged,
                             [](const QOpenGLDebugMessage& message) { qWarning() << message; });
            logger_.startLogging(QOpenGLDebugLogger::SynchronousLogging);
        }
    }

    void makeCurrent() override {
        if (!context_.makeCurrent(surface_.get())) {
            refuseWithoutOpenGl("the context cannot be made current");
        }
    }

private:
    std::shared_ptr<QOffscreenSurface> surface_;
    QOpenGLContext context_;
    QOpenGLDebugLogger logger_;
};

} // namespace

std::function<std::unique_ptr<Context>()> qtContextFactory() {
    // The surface belongs to the GUI thread, whichever thread lets go of it last.
    const std::shared_ptr<QOffscreenSurface> surface(
        new QOffscreenSurface, [](QOffscreenSurface* unused) { unused->deleteLater(); });
    surface->setFormat(computeFormat());
    surface->create();
    return [surface] { return std::make_unique<QtContext>(surface); };
}

} // namespace kernelscope::gpu
