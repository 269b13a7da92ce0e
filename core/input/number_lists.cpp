#include "core/input/number_lists.h"

#include "core/support/error.h"

#include <QStringList>

#include <cmath>

namespace kernelscope {
namespace {

QStringList words(std::string_view text, Qt::SplitBehavior emptyWords) {
    return QString::fromUtf8(QByteArrayView(text)).replace(u'−', '-').split(',', emptyWords);
}

} // namespace

std::vector<double> parseNumbers(std::string_view text) {
    std::vector<double> numbers;
    for (const QString& word : words(text, Qt::KeepEmptyParts)) {
        bool isNumber = false;
        numbers.push_back(word.toDouble(&isNumber));
        require(isNumber && std::isfinite(numbers.back()),
                "'{}' is not a number; separate numbers with commas", word.trimmed().toStdString());
    }
    return numbers;
}

Preprocessing::Range parseRange(std::string_view text) {
    const std::vector<double> ends = parseNumbers(text);
    require(ends.size() == 2, "a range needs two numbers, such as -1,1");
    return {ends[0], ends[1]};
}

Shape parseShape(std::string_view text) {
    Ints sizes;
    for (const QString& word : words(text, Qt::SkipEmptyParts)) {
        bool isNumber = false;
        sizes.push_back(word.toLongLong(&isNumber));
        require(isNumber && sizes.back() >= 0, "'{}' is not a size; write a shape as 1,256,256,3",
                word.trimmed().toStdString());
    }
    return Shape(std::move(sizes));
}

} // namespace kernelscope
