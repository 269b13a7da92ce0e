#pragma once

#include <QFrame>

#include <functional>

class QHBoxLayout;
class QLabel;

namespace kernelscope {

/// A message across the top of the window, with buttons for what can be done about it. The rest
/// of the window stays usable.
class Banner : public QFrame {
public:
    enum class Tone { Information, Error };

    explicit Banner(const QString& name);

    /// Takes the place of the last message and its buttons.
    void say(Tone tone, const QString& text);
    void addButton(const QString& text, const std::function<void()>& action);

private:
    QLabel* icon_;
    QLabel* text_;
    QHBoxLayout* buttons_;
};

} // namespace kernelscope
