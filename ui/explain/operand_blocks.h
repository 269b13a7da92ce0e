#pragma once

#include "core/analysis/explain.h"

#include <QString>

namespace kernelscope {

/// A small grid of the numbers that went into an element.
struct OperandBlock {
    /// From the most needed to the least: a narrow sheet leaves out the last ones.
    enum class Kind { Values, Weights, Products, Bias };
    struct Cell {
        double value = 0;
        /// Empty for a product, and for a tap on padding.
        std::optional<Element> source;
    };

    QString title;
    Kind kind = Kind::Values;
    /// The sign that stands before the block: "×", "=".
    QString sign;
    int columns = 1;
    std::vector<Cell> cells;

    int rows() const { return (static_cast<int>(cells.size()) + columns - 1) / columns; }
};

/// Deals an explanation's operands into pages: a channel of a window, or some terms of a list.
class OperandPages {
public:
    explicit OperandPages(const Explanation& explanation);

    int count() const { return count_; }
    /// Whether a page is a channel.
    bool areChannels() const { return areChannels_; }
    /// The page with a NaN or infinity, or else the largest sum of products, or the largest term.
    int strongest() const;

    std::vector<OperandBlock> blocksOn(int page) const;

private:
    /// Many operands of one element each, as in AddN, are shown as one list.
    bool isListOfInputs() const;
    OperandBlock listOfInputs(int page) const;
    OperandBlock blockOf(const Explanation::Operand& operand, int page) const;

    const Explanation& explanation_;
    int64_t perPage_;
    int count_ = 1;
    bool areChannels_ = false;
};

} // namespace kernelscope
