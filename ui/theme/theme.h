#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QObject>

namespace kernelscope {
enum class OpKind;
}

/// The window's colours, fonts and icons. widgets.h and format.h have the shared helpers.
namespace kernelscope::theme {

enum class Mode { Dark, Light };

enum class Role {
    Canvas,  ///< Behind the graph, pictures and code.
    Panel,   ///< Behind everything else.
    Card,    ///< A node.
    Control, ///< A button, a field or a badge.
    Hover,
    Border,
    Edge, ///< Lines that carry meaning: edges, axes.

    Text,
    MutedText,
    FaintText, ///< What is pending or disabled.
    Link,

    Accent, ///< The main button.
    OnAccent,
    Chart, ///< Bars and curves.

    Current, ///< Where the run is: amber.
    CurrentFill,
    OnCurrent,
    Selection, ///< What the user looks at: blue.
    SelectionFill,
    Pick, ///< The picked element and its footprint: magenta.

    Error, ///< Breakpoints too.
    ErrorFill,
    Warning,
    WarningFill,
    Success,
    SuccessFill,
};

enum class Font { Body, Strong, Small, Title, Mono };

/// The margin of a panel's contents, the gap between controls, and the radius of corners.
constexpr int margin = 12;
constexpr int spacing = 8;
constexpr int radius = 5;

/// Styles the whole application.
void apply(Mode mode);
Mode mode();

/// Ask while painting: every widget is repainted when the mode changes.
QColor colour(Role role);
QColor colour(OpKind kind);
QFont font(Font font);

/// resources/icons/<name>.svg, drawn on a 16-unit grid with `currentColor`. It follows the mode.
QIcon icon(const QString& name, Role role = Role::Text);

class Notifier : public QObject {
    Q_OBJECT

signals:
    void changed();
};

/// For what keeps colours, such as a plot or a highlighter.
Notifier* notifier();

} // namespace kernelscope::theme
