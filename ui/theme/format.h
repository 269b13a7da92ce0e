#pragma once

#include <QString>

#include <string_view>

namespace kernelscope {

class Error;

inline QString toQString(std::string_view text) {
    return QString::fromUtf8(text.data(), std::ssize(text));
}

/// "512 B", "3.5 MB", in powers of 1,024.
QString formatBytes(int64_t bytes);
/// "42 µs", "3.1 ms", "1.25 s".
QString formatTime(double milliseconds);
/// "12,480".
QString formatCount(int64_t count);
/// "1 node", "12,480 nodes". Give the plural where it is not the noun with an "s".
QString formatCount(int64_t count, const QString& noun, const QString& plural = {});
/// "950", "1.2 k", "34 M", "5.6 G", for FLOPs and parameters.
QString formatMagnitude(double value);
/// To so many significant digits: "0.286", "−3.41", "1.2e−07", "NaN", "−inf". Whole numbers
/// below a billion are exact.
QString formatNumber(double value, int digits = 3);

/// With a capital and a full stop, as an Error's cause needs to stand alone.
QString formatSentence(std::string_view text);
/// As a sentence, with the name of its file rather than the whole path.
QString formatError(const Error& error);

} // namespace kernelscope
