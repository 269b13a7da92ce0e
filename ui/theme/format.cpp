#include "ui/theme/format.h"

#include "core/support/files.h"

#include <QLocale>

#include <cmath>

namespace kernelscope {
namespace {

/// Divides by `base` until the value is small, and names the unit reached.
QString scaled(double value, double base, std::initializer_list<const char*> units) {
    const auto* unit = units.begin();
    while (std::abs(value) >= 999.5 && unit + 1 != units.end()) {
        value /= base;
        ++unit;
    }
    const int decimals = unit != units.begin() && std::abs(value) < 9.95 ? 1 : 0;
    return (QString::number(value, 'f', decimals) + ' ' + *unit).trimmed();
}

} // namespace

QString formatBytes(int64_t bytes) {
    return scaled(static_cast<double>(bytes), 1024, {"B", "KB", "MB", "GB", "TB"});
}

QString formatTime(double milliseconds) {
    if (milliseconds < 0.9995) {
        return QString::number(milliseconds * 1000, 'f', 0) + " µs";
    }
    if (milliseconds < 999.5) {
        return QString::number(milliseconds, 'f', milliseconds < 9.95 ? 1 : 0) + " ms";
    }
    return QString::number(milliseconds / 1000, 'f', 2) + " s";
}

QString formatCount(int64_t count) {
    return QLocale(QLocale::English).toString(qlonglong{count});
}

QString formatCount(int64_t count, const QString& noun, const QString& plural) {
    const QString many = plural.isEmpty() ? noun + 's' : plural;
    return formatCount(count) + ' ' + (count == 1 ? noun : many);
}

QString formatMagnitude(double value) {
    return scaled(value, 1000, {"", "k", "M", "G", "T"});
}

QString formatNumber(double value, int digits) {
    if (std::isnan(value)) {
        return "NaN";
    }
    const bool whole = std::abs(value) < 1e9 && value == std::floor(value);
    QString text = whole ? QString::number(static_cast<qlonglong>(value))
                         : QString::number(value, 'g', digits);
    return text.replace('-', u'−');
}

QString formatSentence(std::string_view text) {
    QString sentence = toQString(text);
    if (sentence.isEmpty()) {
        return sentence;
    }
    // A leading file or node name keeps its spelling.
    const QString first = sentence.section(' ', 0, 0);
    if (std::ranges::all_of(first, [](QChar letter) { return letter.isLower(); })) {
        sentence[0] = sentence[0].toUpper();
    }
    return sentence.endsWith('.') || sentence.endsWith('?') ? sentence : sentence + '.';
}

QString formatError(const Error& error) {
    const QString sentence = formatSentence(Error(error.cause()).atNode(error.node()).what());
    return error.file().empty() ? sentence : toQString(fileName(error.file())) + ": " + sentence;
}

} // namespace kernelscope
