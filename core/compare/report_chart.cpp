#include "core/compare/report_parts.h"

#include <cmath>

namespace kernelscope::report {
namespace {

constexpr double left = 64;
constexpr double right = 1000;
/// Infinite errors and zeros have rows of their own, beyond the ends of the logarithmic scale.
constexpr double infinityRow = 12;
constexpr double scaleTop = 40;
constexpr double scaleBottom = 222;
constexpr double zeroRow = 250;
constexpr size_t mostColumns = 400;

/// 1, 2, 5, 10, 20… so that there are at most ten labels.
size_t roundStride(size_t count) {
    for (size_t power = 1;; power *= 10) {
        for (const size_t stride : {power, 2 * power, 5 * power}) {
            if (count <= 10 * stride) {
                return stride;
            }
        }
    }
}

class Chart {
public:
    explicit Chart(const Comparison& comparison) : nodes_(comparison.nodes()) {
        double largest = std::max(comparison.tolerance(), 1e-3);
        for (const NodeComparison& node : nodes_) {
            for (const double error : {node.own.error, node.accumulated.error}) {
                largest = std::isfinite(error) ? std::max(largest, error) : largest;
            }
        }
        highestPower_ = std::min(static_cast<int>(std::floor(std::log10(largest))) + 1, 1);
    }

    double xOf(double index) const {
        return left + (right - left) * (index + 0.5) / static_cast<double>(nodes_.size());
    }

    double yOf(double error) const {
        if (error == 0 || !std::isfinite(error)) {
            return error == 0 ? zeroRow : infinityRow;
        }
        const double share = (std::log10(error) - lowestPower) / (highestPower_ - lowestPower);
        return std::lerp(scaleBottom, scaleTop, std::clamp(share, 0.0, 1.0));
    }

    std::string axes() const {
        std::string svg;
        const auto addRow = [&](double y, std::string_view label) {
            svg += fmt::format("<path class='grid' d='M{} {:.1f}H{}'/>"
                               "<text class='end' x='{}' y='{:.1f}'>{}</text>",
                               left, y, right, left - 10, y + 4, label);
        };
        addRow(infinityRow, "∞, NaN");
        for (int power = highestPower_; power >= lowestPower; --power) {
            const double error = std::pow(10, power);
            addRow(yOf(error), power < 0 ? fmt::format("1e{}", power) : fmt::format("{}", error));
        }
        addRow(zeroRow, "0");
        const size_t stride = roundStride(nodes_.size());
        for (size_t number = stride; number <= nodes_.size(); number += stride) {
            svg += fmt::format("<text class='middle' x='{:.1f}' y='{}'>{}</text>", xOf(number - 1),
                               zeroRow + 22, number);
        }
        return svg;
    }

    /// Where nodes share a column, the worst of them shows.
    std::string errors(double tolerance) const {
        std::string line;
        std::string dots;
        const size_t columns = std::min(nodes_.size(), mostColumns);
        for (size_t column = 0; column < columns; ++column) {
            const size_t first = column * nodes_.size() / columns;
            const size_t end = (column + 1) * nodes_.size() / columns;
            const NodeComparison* worst = &nodes_[first];
            double accumulated = 0;
            for (size_t index = first; index < end; ++index) {
                worst = nodes_[index].own.error > worst->own.error ? &nodes_[index] : worst;
                accumulated = std::max(accumulated, nodes_[index].accumulated.error);
            }
            const double x = xOf((first + end - 1) / 2.0);
            line += fmt::format("{:.1f},{:.1f} ", x, yOf(accumulated));
            dots += fmt::format(
                "<circle class='own{}' cx='{:.1f}' cy='{:.1f}' r='{}'><title>{}</title></circle>",
                worst->own.error > tolerance ? " past" : "", x, yOf(worst->own.error),
                columns > 100 ? 2.2 : 3.5, escaped(worst->name));
        }
        return fmt::format("<polyline class='accumulated' points='{}'/>{}", line, dots);
    }

private:
    static constexpr int lowestPower = -8;

    const std::vector<NodeComparison>& nodes_;
    int highestPower_ = 0;
};

} // namespace

std::string errorChart(const Comparison& comparison, std::optional<size_t> culprit) {
    const Chart chart(comparison);
    std::string marks = fmt::format("<path class='tolerance' d='M{} {:.1f}H{}'/>", left,
                                    chart.yOf(comparison.tolerance()), right);
    if (culprit) {
        marks +=
            fmt::format("<circle class='culprit' cx='{:.1f}' cy='{:.1f}' r='8'/>",
                        chart.xOf(*culprit), chart.yOf(comparison.nodes()[*culprit].own.error));
    }
    return fmt::format("<svg class='chart' viewBox='0 0 1024 280' role='img' "
                       "aria-label='Own and accumulated error along the order'>{}{}{}</svg>",
                       chart.axes(), marks, chart.errors(comparison.tolerance()));
}

} // namespace kernelscope::report
