#include "ui/tensor/export_menu.h"

#include "core/picture/csv.h"
#include "core/picture/picture.h"
#include "core/support/files.h"
#include "core/tensor/npy.h"
#include "ui/session/session.h"
#include "ui/theme/widgets.h"

#include <QFileDialog>
#include <QMenu>
#include <QRegularExpression>

namespace kernelscope {
namespace {

void exportPng(const std::string& path, const Picture& picture, double aspect) {
    const Arrangement arrangement(picture.tensor.shape(), picture.view, aspect);
    const QImage image =
        renderPicture(picture.tensor, arrangement, colouringOf(picture, arrangement));
    writeFile(path, [&](QIODevice& file) {
        if (!image.save(&file, "PNG")) {
            throw Error("the picture could not be written", Error::Kind::Machine);
        }
    });
}

void exportNpy(const std::string& path, const Picture& picture, double /*aspect*/) {
    writeNpy(path, picture.tensor);
}

void exportCsv(const std::string& path, const Picture& picture, double /*aspect*/) {
    writeFile(path, [&](QIODevice& file) { writeCsv(file, picture.tensor); });
}

} // namespace

ExportMenu::ExportMenu(Session& session, QWidget* parent)
    : QObject(parent), session_(session),
      button_(theme::menuButton("Export", "Save the picture or the values")) {
    button_->setObjectName("exportMenu");
    addFormat("Picture as PNG…", "png", exportPng);
    addFormat("Values as npy…", "npy", exportNpy);
    addFormat("Values as CSV…", "csv", exportCsv);
}

void ExportMenu::setPicture(const QString& name, std::optional<Picture> picture, double aspect) {
    name_ = name;
    picture_ = std::move(picture);
    aspect_ = aspect;
    button_->setEnabled(picture_.has_value());
}

void ExportMenu::addFormat(const QString& text, const QString& suffix, Writer write) {
    button_->menu()->addAction(text, this, [this, suffix, write = std::move(write)] {
        if (!picture_) {
            return;
        }
        const QString stem = name_.right(100).replace(QRegularExpression("[^\\w-]+"), "_");
        auto* dialog = new QFileDialog(button_->window(), "Export the tensor", stem + '.' + suffix,
                                       "*." + suffix);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(suffix);
        // The run may move on while the dialog is open.
        const auto save = [this, write, picture = *picture_,
                           aspect = aspect_](const QString& path) {
            session_.inBackground(
                this, "export " + path.toStdString(),
                [write, picture, aspect, path] {
                    write(path.toStdString(), picture, aspect);
                    return QFileInfo(path).fileName();
                },
                [this](const QString& name) { emit session_.noticeRaised("Saved " + name); });
        };
        connect(dialog, &QFileDialog::fileSelected, this, save);
        dialog->open();
    });
}

} // namespace kernelscope
