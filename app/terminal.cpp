#include "app/terminal.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QLocale>
#include <fmt/format.h>

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace kernelscope {
namespace {

/// A longer cell pushes the rest of its own row aside, rather than every row.
constexpr size_t widestColumn = 60;
constexpr const char* eraseLine = "\r\x1B[K";

size_t widthOf(std::string_view text) {
    return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

} // namespace

void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
}

void printJson(const QJsonObject& object) {
    print(QJsonDocument(object).toJson().toStdString());
}

void notify(std::string_view message) {
    // A compiler's log has several lines.
    std::string text = "kernelscope: ";
    for (const QByteArray& line : QByteArrayView(message).toByteArray().split('\n')) {
        text += printable(line.toStdString()) + '\n';
    }
    std::fflush(stdout);
    std::fputs(text.c_str(), stderr);
}

std::string printable(std::string_view text) {
    QString result;
    for (const QChar letter : QString::fromUtf8(QByteArrayView(text))) {
        if (letter.category() == QChar::Other_Control) {
            result += QString::asprintf("\\x%02x", letter.unicode());
        } else {
            result += letter;
        }
    }
    return result.toStdString();
}

std::string grouped(int64_t number) {
    return QLocale(QLocale::English).toString(static_cast<qlonglong>(number)).toStdString();
}

std::string byteSize(int64_t bytes) {
    return QLocale(QLocale::English).formattedDataSize(bytes, 1).toStdString();
}

std::string counted(int64_t number, std::string_view noun) {
    const char* plural = noun.ends_with('s') ? "es" : "s";
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : plural);
}

Table::Table(std::string title, Row headings) : title_(std::move(title)) {
    for (std::string& heading : headings) {
        isRightAligned_.push_back(heading.ends_with('>'));
        heading.resize(heading.size() - (isRightAligned_.back() ? 1 : 0));
    }
    if (!headings.empty()) {
        rows_.push_back(std::move(headings));
    }
}

void Table::add(Row row) {
    for (std::string& cell : row) {
        cell = printable(cell);
    }
    rows_.push_back(std::move(row));
}

void Table::print() const {
    if (rows_.size() == (isRightAligned_.empty() ? 0 : 1)) {
        return;
    }
    std::vector<size_t> widths(rows_.front().size());
    for (const Row& row : rows_) {
        for (size_t column = 0; column < widths.size(); ++column) {
            widths[column] = std::clamp(widthOf(row.at(column)), widths[column], widestColumn);
        }
    }
    kernelscope::print(fmt::format("\n{}\n", title_));
    for (const Row& row : rows_) {
        std::string line;
        for (size_t column = 0; column < widths.size(); ++column) {
            const bool isRight = column < isRightAligned_.size() && isRightAligned_[column];
            line += isRight ? fmt::format("  {:>{}}", row[column], widths[column])
                            : fmt::format("  {:<{}}", row[column], widths[column]);
        }
        line.erase(line.find_last_not_of(' ') + 1);
        kernelscope::print(line + '\n');
    }
}

Progress::Progress() : isTerminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::erase() {
    if (std::exchange(hasShown_, false)) {
        std::fputs(eraseLine, stderr);
    }
}

void Progress::show(std::string_view text) {
    std::fputs((eraseLine + printable(text)).c_str(), stderr);
    hasShown_ = true;
    nextMilliseconds_ = clock_.milliseconds() + 100;
}

} // namespace kernelscope
