#include "ui/theme/theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace kernelscope::theme {
namespace {

/// Draws an SVG file in the colour that its role has at the time.
class TintedIconEngine : public QIconEngine {
public:
    TintedIconEngine(QString name, Role role) : name_(std::move(name)), role_(role) {}

    QIconEngine* clone() const override { return new TintedIconEngine(name_, role_); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode,
               QIcon::State state) override {
        const QSize size = rect.size() * painter->device()->devicePixelRatioF();
        painter->drawPixmap(rect, pixmap(size, mode, state));
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QString tint = colour(mode == QIcon::Disabled ? Role::FaintText : role_).name();
        const QString key =
            QString("icon %1 %2 %3x%4").arg(name_, tint).arg(size.width()).arg(size.height());
        QPixmap result;
        if (!QPixmapCache::find(key, &result) && !size.isEmpty()) {
            result = render(size, tint);
            QPixmapCache::insert(key, result);
        }
        return result;
    }

private:
    QPixmap render(const QSize& size, const QString& tint) const {
        QFile file(":/icons/" + name_ + ".svg");
        file.open(QIODevice::ReadOnly);
        QSvgRenderer renderer(file.readAll().replace("currentColor", tint.toLatin1()));
        renderer.setAspectRatioMode(Qt::KeepAspectRatio);
        QPixmap result(size);
        result.fill(Qt::transparent);
        QPainter painter(&result);
        renderer.render(&painter);
        return result;
    }

    QString name_;
    Role role_;
};

} // namespace

QIcon icon(const QString& name, Role role) {
    return QIcon(new TintedIconEngine(name, role));
}

} // namespace kernelscope::theme
