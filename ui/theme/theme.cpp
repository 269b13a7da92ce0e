#include "ui/theme/theme.h"

#include "core/ops/op_table.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPalette>
#include <QProxyStyle>
#include <QRegularExpression>

#include <array>

namespace kernelscope::theme {
namespace {

struct Swatch {
    QRgb dark;
    QRgb light;
};

struct RoleColour {
    /// As the style sheet spells it, after an "@".
    const char* name;
    Swatch swatch;
};

/// In the order of Role.
constexpr auto roleColours = std::to_array<RoleColour>({
    {"Canvas", {0x171a20, 0xf1f3f6}},        {"Panel", {0x1e222a, 0xffffff}},
    {"Card", {0x272c36, 0xffffff}},          {"Control", {0x2b313c, 0xe9ecf1}},
    {"Hover", {0x373f4d, 0xdbe0e8}},         {"Border", {0x303743, 0xd8dde5}},
    {"Edge", {0x7d8797, 0x7f8999}},          {"Text", {0xe2e6ed, 0x1c222c}},
    {"MutedText", {0x98a2b3, 0x586273}},     {"FaintText", {0x737d8d, 0x858e9d}},
    {"Link", {0x7fb0ff, 0x1a5fd0}},          {"Accent", {0x2f6fdb, 0x2567d8}},
    {"OnAccent", {0xffffff, 0xffffff}},      {"Chart", {0x5b9bf0, 0x3f83e6}},
    {"Current", {0xf5b32e, 0xd98a00}},       {"CurrentFill", {0x4a3b16, 0xffedc2}},
    {"OnCurrent", {0x1e1600, 0x1e1600}},     {"Selection", {0x6aa5ff, 0x2567d8}},
    {"SelectionFill", {0x24395c, 0xd9e7fd}}, {"Pick", {0xff4fd8, 0xe012b4}},
    {"Error", {0xf2645f, 0xcc2f2a}},         {"ErrorFill", {0x48242a, 0xfde5e3}},
    {"Warning", {0xeba35a, 0xa85a0a}},       {"WarningFill", {0x8a5222, 0xfcdcb6}},
    {"Success", {0x58c496, 0x17794f}},       {"SuccessFill", {0x27654f, 0xc8ecd9}},
});
static_assert(roleColours.size() == static_cast<size_t>(Role::SuccessFill) + 1);

/// In the order of OpKind.
constexpr auto kindColours = std::to_array<Swatch>({
    {0x8d98ab, 0x6b778c}, // Input
    {0x69727f, 0x9aa3b1}, // Constant
    {0x5b9bf0, 0x2f78e0}, // Convolution
    {0x7f86f2, 0x565fdc}, // Matrix
    {0xee7f6b, 0xd9543c}, // Activation
    {0x4fb888, 0x21976a}, // Arithmetic
    {0xa5c25a, 0x7a9a22}, // Logic
    {0x45bcc4, 0x14969f}, // Reduction
    {0x62c3ee, 0x1a9bd4}, // Pooling
    {0xe487c0, 0xcb4f9b}, // Normalization
    {0xdf9c3c, 0xc67c12}, // Image
    {0xa98be0, 0x8660cf}, // Layout
    {0xc2a383, 0x9c7750}, // Indexing
    {0xe3cf5a, 0xb39b0c}, // Control
    {0xc97fe0, 0xa64cc4}, // Container
    {0x7f8b99, 0x7f8b99}, // Other
});
static_assert(kindColours.size() == static_cast<size_t>(OpKind::Other) + 1);

Mode currentMode = Mode::Dark;

QColor colourOf(const Swatch& swatch) {
    return currentMode == Mode::Dark ? swatch.dark : swatch.light;
}

/// Fusion, with the few habits that a style sheet cannot change.
class BaseStyle : public QProxyStyle {
public:
    BaseStyle() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returned) const override {
        switch (hint) {
        case SH_Slider_AbsoluteSetButtons:
            return Qt::LeftButton;
        case SH_UnderlineShortcut:
        case SH_DialogButtonBox_ButtonsHaveIcons:
        case SH_ItemView_ActivateItemOnSingleClick:
        case SH_ComboBox_Popup:
            return 0;
        default:
            return QProxyStyle::styleHint(hint, option, widget, returned);
        }
    }
};

QPalette makePalette() {
    QPalette palette(colour(Role::Control), colour(Role::Panel));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText,
                            QPalette::ToolTipText, QPalette::HighlightedText}) {
        palette.setColor(role, colour(Role::Text));
        palette.setColor(QPalette::Disabled, role, colour(Role::FaintText));
    }
    palette.setColor(QPalette::Base, colour(Role::Panel));
    palette.setColor(QPalette::AlternateBase, colour(Role::Canvas));
    palette.setColor(QPalette::ToolTipBase, colour(Role::Card));
    palette.setColor(QPalette::Highlight, colour(Role::SelectionFill));
    palette.setColor(QPalette::PlaceholderText, colour(Role::FaintText));
    palette.setColor(QPalette::Link, colour(Role::Link));
    palette.setColor(QPalette::LinkVisited, colour(Role::Link));
    return palette;
}

QString makeStyleSheet() {
    QFile file(":/styles/window.qss");
    file.open(QIODevice::ReadOnly);
    QString sheet = QString::fromUtf8(file.readAll());
    for (size_t index = 0; index < roleColours.size(); ++index) {
        const QString value = colourOf(roleColours[index].swatch).name();
        sheet.replace(QRegularExpression(QString("@%1\\b").arg(roleColours[index].name)), value);
        sheet += QString("QLabel[role=\"%1\"] { color: %2; }\n").arg(index).arg(value);
    }
    return sheet;
}

} // namespace

void apply(Mode mode) {
    currentMode = mode;
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new BaseStyle);
        QApplication::setFont(font(Font::Body));
    }
    QApplication::setPalette(makePalette());
    qApp->setStyleSheet(makeStyleSheet());
    emit notifier()->changed();
}

Mode mode() {
    return currentMode;
}

QColor colour(Role role) {
    return colourOf(roleColours[static_cast<size_t>(role)].swatch);
}

QColor colour(OpKind kind) {
    return colourOf(kindColours[static_cast<size_t>(kind)]);
}

QFont font(Font font) {
    const bool mono = font == Font::Mono;
    QFont result =
        QFontDatabase::systemFont(mono ? QFontDatabase::FixedFont : QFontDatabase::GeneralFont);
    result.setFamilies({mono ? "DejaVu Sans Mono" : "Inter", result.family()});
    constexpr std::array points{9.75, 9.75, 8.25, 11.25, 9.0};
    result.setPointSizeF(points[static_cast<size_t>(font)]);
    if (font == Font::Strong || font == Font::Title) {
        result.setWeight(QFont::DemiBold);
    }
    return result;
}

Notifier* notifier() {
    static Notifier instance;
    return &instance;
}

} // namespace kernelscope::theme
