#include "ui/tensor/statistics_text.h"

#include "ui/tensor/element_text.h"
#include "ui/theme/format.h"

#include <QStringList>

#include <cmath>

namespace kernelscope {
namespace {

/// Never "0%" or "100%" unless it is so.
QString percentText(int64_t part, int64_t whole) {
    if (part == 0 || part == whole) {
        return part == 0 ? "0%" : "100%";
    }
    const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
    return percent < 1 ? "<1%" : percent > 99 ? ">99%" : QString("%1%").arg(std::lround(percent));
}

} // namespace

QString statisticsText(const Tensor& tensor, const Statistics& statistics) {
    if (tensor.count() == 0) {
        return "no elements";
    }
    if (tensor.count() == 1 && tensor.dtype() != DType::String) {
        return "value " + elementText(tensor, 0, 9);
    }
    QStringList parts;
    if (tensor.dtype() >= DType::Complex64) {
        parts << (tensor.dtype() == DType::String ? "length in bytes:" : "magnitude:");
    }
    if (!std::isnan(statistics.min)) {
        parts << "min " + formatNumber(statistics.min) << "max " + formatNumber(statistics.max)
              << "mean " + formatNumber(statistics.mean)
              << "zeros " + percentText(statistics.zeros, statistics.count);
    }
    if (isFloat(tensor.dtype()) && statistics.nans + statistics.infinities == 0) {
        parts << "no NaN or infinity";
    }
    return parts.join("    ");
}

QString nonFiniteText(const Statistics& statistics) {
    QStringList parts;
    if (statistics.nans > 0) {
        parts << "× " + formatCount(statistics.nans, "NaN");
    }
    if (statistics.infinities > 0) {
        parts << "○ " + formatCount(statistics.infinities, "infinity", "infinities");
    }
    return parts.join("    ");
}

} // namespace kernelscope
