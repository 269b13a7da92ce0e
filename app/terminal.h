#pragma once

#include "core/support/stopwatch.h"

#include <cstdint>
#include <string>
#include <vector>

class QJsonObject;

namespace kernelscope {

/// To standard output, as it is.
void print(std::string_view text);
void printJson(const QJsonObject& object);

/// An error or a notice, to standard error.
void notify(std::string_view message);

/// With control characters escaped, so that text from a model cannot command the terminal.
std::string printable(std::string_view text);

/// "1,234,567", "3.2 MiB", "1 node".
std::string grouped(int64_t number);
std::string byteSize(int64_t bytes);
std::string counted(int64_t number, std::string_view noun);

/// Rows in aligned columns under a title. With no rows, it prints nothing.
class Table {
public:
    using Row = std::vector<std::string>;

    /// A heading that ends in '>' has its column aligned to the right.
    explicit Table(std::string title, Row headings = {});

    void add(Row row);
    void print() const;

private:
    std::string title_;
    std::vector<bool> isRightAligned_;
    std::vector<Row> rows_;
};

/// A line on standard error, if that is a terminal, for work that turns out to be long. It is
/// erased at the end.
class Progress {
public:
    Progress();
    ~Progress() { erase(); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;

    bool isShown() const { return isTerminal_; }
    /// Whether it is time for another line.
    bool isDue() const { return isTerminal_ && clock_.milliseconds() >= nextMilliseconds_; }
    void show(std::string_view text);
    void erase();

private:
    bool isTerminal_;
    bool hasShown_ = false;
    Stopwatch clock_;
    double nextMilliseconds_ = 300;
};

} // namespace kernelscope
