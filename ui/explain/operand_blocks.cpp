#include "ui/explain/operand_blocks.h"

#include "ui/theme/format.h"

#include <cmath>

namespace kernelscope {
namespace {

using Operand = Explanation::Operand;

constexpr int listRows = 3;
constexpr int64_t productsOnPage = 9;
constexpr int64_t termsOnPage = 18;
constexpr int64_t largestWindowSide = 11;

bool isWindow(const Shape& layout) {
    return layout.rank() == 3 && layout[1] * layout[2] > 1 &&
           std::max(layout[1], layout[2]) <= largestWindowSide;
}

int columnsOfList(int64_t length) {
    return static_cast<int>(std::max<int64_t>(1, (length + listRows - 1) / listRows));
}

OperandBlock::Cell cellOf(const Operand& operand, int64_t term) {
    const int64_t index = operand.indices[term];
    return {operand.values[term],
            index >= 0 ? std::optional(Element{operand.tensor, index}) : std::nullopt};
}

double strength(double value) {
    return std::isnan(value) ? HUGE_VAL : std::abs(value);
}

QString rangeText(int64_t first, int64_t last, int64_t count) {
    return last - first == count ? QString() : QString(" %1–%2").arg(first).arg(last - 1);
}

OperandBlock productsOf(const OperandBlock& a, const OperandBlock& b) {
    OperandBlock products{"products", OperandBlock::Kind::Products, "=", a.columns};
    for (size_t term = 0; term < std::min(a.cells.size(), b.cells.size()); ++term) {
        const bool padding = !a.cells[term].source;
        products.cells.push_back({padding ? 0 : a.cells[term].value * b.cells[term].value});
    }
    return products;
}

} // namespace

OperandPages::OperandPages(const Explanation& explanation)
    : explanation_(explanation),
      perPage_(explanation.sumOfProducts ? productsOnPage : termsOnPage) {
    const std::vector<Operand>& operands = explanation.operands;
    if (!operands.empty() && isWindow(operands.front().layout)) {
        areChannels_ = true;
        perPage_ = operands.front().layout.count(1, 3);
    }
    int64_t terms = isListOfInputs() ? std::ssize(operands) : 1;
    for (const Operand& operand : operands) {
        terms = std::max(terms, std::ssize(operand.values));
    }
    count_ = static_cast<int>((terms + perPage_ - 1) / perPage_);
}

bool OperandPages::isListOfInputs() const {
    return explanation_.operands.size() > 4 &&
           std::ranges::all_of(explanation_.operands,
                               [](const Operand& operand) { return operand.values.size() == 1; });
}

int OperandPages::strongest() const {
    const std::vector<Operand>& operands = explanation_.operands;
    if (count_ == 1) {
        return 0;
    }
    std::vector<double> sums(count_);
    const bool list = isListOfInputs();
    const size_t terms = list ? operands.size() : operands.front().values.size();
    for (size_t term = 0; term < terms; ++term) {
        const double value = list ? operands[term].values.front() : operands.front().values[term];
        double& sum = sums[term / perPage_];
        if (explanation_.sumOfProducts) {
            sum += value * operands[1].values[term];
        } else if (strength(value) > strength(sum)) {
            sum = value;
        }
    }
    return static_cast<int>(std::ranges::max_element(sums, {}, strength) - sums.begin());
}

OperandBlock OperandPages::listOfInputs(int page) const {
    const int64_t count = std::ssize(explanation_.operands);
    const int64_t first = page * perPage_;
    const int64_t last = std::min(first + perPage_, count);
    OperandBlock block{"inputs" + rangeText(first, last, count)};
    block.columns = columnsOfList(last - first);
    for (int64_t input = first; input < last; ++input) {
        block.cells.push_back(cellOf(explanation_.operands[input], 0));
    }
    return block;
}

OperandBlock OperandPages::blockOf(const Operand& operand, int page) const {
    // A short operand, such as a bias, is on every page.
    const int64_t count = std::ssize(operand.values);
    const int64_t first = count > perPage_ ? std::min(page * perPage_, count) : 0;
    const int64_t last = std::min(first + perPage_, count);
    const bool window = areChannels_ && last - first == perPage_;
    OperandBlock block{toQString(operand.role) + (window ? "" : rangeText(first, last, count))};
    block.columns = window ? static_cast<int>(explanation_.operands.front().layout[2])
                           : columnsOfList(last - first);
    for (int64_t term = first; term < last; ++term) {
        block.cells.push_back(cellOf(operand, term));
    }
    return block;
}

std::vector<OperandBlock> OperandPages::blocksOn(int page) const {
    if (isListOfInputs()) {
        return {listOfInputs(page)};
    }
    std::vector<OperandBlock> blocks;
    for (const Operand& operand : explanation_.operands) {
        OperandBlock& block = blocks.emplace_back(blockOf(operand, page));
        if (explanation_.sumOfProducts && blocks.size() == 2) {
            block.kind = OperandBlock::Kind::Weights;
            block.sign = "×";
            blocks.push_back(productsOf(blocks[0], blocks[1]));
        } else if (explanation_.sumOfProducts && blocks.size() > 2) {
            block.kind = OperandBlock::Kind::Bias;
        }
    }
    std::erase_if(blocks, [](const OperandBlock& block) { return block.cells.empty(); });
    return blocks;
}

} // namespace kernelscope
