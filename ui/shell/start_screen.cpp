#include "ui/shell/start_screen.h"

#include "ui/shell/file_commands.h"
#include "ui/theme/widgets.h"

#include <QBoxLayout>
#include <QDir>
#include <QImageReader>
#include <QPainter>
#include <QPushButton>
#include <QStyle>

namespace kernelscope {
namespace {

using theme::Font;
using theme::Role;

constexpr int contentWidth = 860;
constexpr int pictureSize = 132;
constexpr int mostRecentShown = 5;

QLabel* iconLabel(const QIcon& icon, int size) {
    auto* label = new QLabel;
    label->setPixmap(icon.pixmap(size));
    return label;
}

QPixmap roundedPicture(const QString& path, qreal pixelRatio) {
    const QSize size = QSize(pictureSize, pictureSize) * pixelRatio;
    QImageReader reader(path);
    reader.setScaledSize(size);
    QPixmap picture(size);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(reader.read());
    painter.drawRoundedRect(picture.rect(), theme::radius * pixelRatio, theme::radius * pixelRatio);
    painter.end();
    picture.setDevicePixelRatio(pixelRatio);
    return picture;
}

QPushButton* card(const QString& name, int height) {
    auto* button = new QPushButton;
    button->setObjectName("card");
    button->setAccessibleName(name);
    button->setCursor(Qt::PointingHandCursor);
    button->setFixedHeight(height);
    return button;
}

QLayout* heading() {
    QLabel* name = theme::label("Kernelscope", Role::Text, Font::Title);
    QFont large = name->font();
    large.setPointSizeF(large.pointSizeF() * 1.8);
    name->setFont(large);
    auto* words = new QVBoxLayout;
    words->setSpacing(0);
    words->addWidget(name);
    words->addWidget(theme::label(
        "Step through a neural network, and see every tensor as a picture.", Role::MutedText));

    auto* row = new QHBoxLayout;
    row->setSpacing(2 * theme::spacing);
    row->addWidget(iconLabel(theme::icon("kernelscope"), 56));
    row->addLayout(words, 1);
    return row;
}

} // namespace

StartScreen::StartScreen(FileCommands& files)
    : files_(files), dropTarget_(new QFrame), recent_(new QVBoxLayout) {
    setObjectName("startScreen");
    recent_->setSpacing(4);
    auto* recentColumn = new QVBoxLayout;
    recentColumn->setSpacing(theme::spacing);
    recentColumn->addWidget(theme::label("Recent", Role::MutedText, Font::Strong));
    recentColumn->addLayout(recent_);
    recentColumn->addStretch();
    auto* lists = new QHBoxLayout;
    lists->addLayout(makeSamples(), 1);
    lists->addLayout(recentColumn, 1);

    auto* content = new QWidget;
    content->setMaximumWidth(contentWidth);
    auto* column = new QVBoxLayout(content);
    column->setSpacing(2 * theme::margin);
    column->addStretch(2);
    column->addLayout(heading());
    column->addWidget(makeDropTarget());
    column->addLayout(lists);
    column->addStretch(3);
    auto* row = new QHBoxLayout(this);
    row->addStretch();
    row->addWidget(content, 1);
    row->addStretch();

    listRecentFiles();
    connect(&files, &FileCommands::recentFilesChanged, this, &StartScreen::listRecentFiles);
}

void StartScreen::setDropActive(bool active) {
    dropTarget_->setProperty("active", active);
    style()->polish(dropTarget_);
    dropTarget_->update();
}

QWidget* StartScreen::makeDropTarget() {
    auto* open = new QPushButton("Open a model…");
    open->setDefault(true);
    open->setToolTip("Open a model or a project (Ctrl+O)");
    connect(open, &QPushButton::clicked, &files_, &FileCommands::chooseAndOpen);

    dropTarget_->setObjectName("dropTarget");
    auto* column = new QVBoxLayout(dropTarget_);
    column->setContentsMargins(24, 32, 24, 32);
    column->setSpacing(theme::spacing);
    column->addWidget(theme::label("Drop a model here", Role::Text, Font::Title), 0,
                      Qt::AlignHCenter);
    column->addWidget(theme::label("A TF.js model.json, a GraphDef (.pb or .pbtxt), or a project. "
                                   "Then drop a photo to run it on.",
                                   Role::MutedText),
                      0, Qt::AlignHCenter);
    column->addSpacing(theme::spacing);
    column->addWidget(open, 0, Qt::AlignHCenter);
    return dropTarget_;
}

QLayout* StartScreen::makeSamples() {
    auto* column = new QVBoxLayout;
    column->setSpacing(theme::spacing);
    column->addWidget(theme::label("Try a sample", Role::MutedText, Font::Strong));
    for (const Sample& sample : samples) {
        auto* picture = new QLabel;
        picture->setPixmap(roundedPicture(sample.picture, devicePixelRatioF()));
        QLabel* summary = theme::label(sample.summary, Role::MutedText);
        summary->setWordWrap(true);
        auto* words = new QVBoxLayout;
        words->setSpacing(4);
        words->addStretch();
        words->addWidget(theme::label(sample.title, Role::Text, Font::Title));
        words->addWidget(summary);
        words->addStretch();

        QPushButton* button = card(sample.title, pictureSize + 2 * theme::margin);
        auto* row = new QHBoxLayout(button);
        row->setContentsMargins(theme::margin, 0, theme::margin, 0);
        row->setSpacing(2 * theme::spacing);
        row->addWidget(picture);
        row->addLayout(words, 1);
        connect(button, &QPushButton::clicked, this,
                [this, &sample] { files_.openSample(sample.path); });
        column->addWidget(button);
    }
    auto* bench = new QPushButton("Try one kernel on the bench, with no model");
    connect(bench, &QPushButton::clicked, this, &StartScreen::benchRequested);
    column->addWidget(bench);
    column->addStretch();
    return column;
}

void StartScreen::listRecentFiles() {
    while (const QLayoutItem* item = recent_->takeAt(0)) {
        item->widget()->deleteLater();
        delete item;
    }
    const QStringList paths = FileCommands::recentFiles().mid(0, mostRecentShown);
    if (paths.isEmpty()) {
        recent_->addWidget(
            theme::label("Models and projects that you open are listed here.", Role::FaintText));
    }
    for (const QString& path : paths) {
        const QFileInfo file(path);
        auto* name = new theme::ElidedLabel;
        name->setText(file.fileName());
        auto* folder = new theme::ElidedLabel(Role::MutedText, Font::Small, Qt::ElideLeft);
        folder->setText(file.path());
        folder->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

        QPushButton* button = card(file.fileName(), 36);
        auto* row = new QHBoxLayout(button);
        row->setContentsMargins(theme::margin, 0, theme::margin, 0);
        row->setSpacing(theme::margin);
        row->addWidget(name);
        row->addWidget(folder, 1);
        connect(button, &QPushButton::clicked, this, [this, path] { files_.openFiles({path}); });
        recent_->addWidget(button);
    }
}

} // namespace kernelscope
