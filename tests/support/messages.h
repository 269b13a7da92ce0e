#pragma once

#include "core/support/error.h"

#include <QRegularExpression>
#include <QTest>

namespace kernelscope::testing {

/// The message of the error that `action` throws.
template <typename Action>
std::string errorFrom(Action action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return "(no error)";
}

inline bool matches(const std::string& text, const QString& pattern) {
    return QString::fromStdString(text).contains(QRegularExpression(pattern));
}

} // namespace kernelscope::testing

/// The std::string holds the regular expression; if not, it is shown.
#define VERIFY_MATCHES(text, pattern)                                                              \
    do {                                                                                           \
        const std::string& matchedText = text;                                                     \
        QVERIFY2(::kernelscope::testing::matches(matchedText, pattern), matchedText.c_str());      \
    } while (false)

/// The expression throws an Error whose message holds the regular expression.
#define VERIFY_ERROR(expression, pattern)                                                          \
    VERIFY_MATCHES(::kernelscope::testing::errorFrom([&] { expression; }), pattern)
