#include "core/kernels/routines/ragged.h"

#include <numeric>

namespace kernelscope::routines {
namespace {

/// Refuses a list of positions that would be past the limits, before it is made.
void checkPositions(const Shape& shape) {
    TensorSpec{DType::Int64, shape}.checkLimits();
}

Tensors gatherRows(const Tensors& inputs, int64_t items) {
    const Shape& shape = inputs[0].shape();
    const DType splitType = inputs[1].dtype();
    Tensors outputs;
    for (int axis = 1; axis < shape.rank(); ++axis) {
        checkPositions({shape.count(0, axis)});
        Ints splits(shape.count(0, axis) + 1);
        for (int64_t row = 0; row < std::ssize(splits); ++row) {
            splits[row] = row * shape[axis];
        }
        outputs.push_back(intVector(splits, splitType));
    }
    Ints rows = integersOf(inputs[0].reshaped({shape.count()}), 1, "the indices");
    for (size_t level = 1; level < inputs.size(); ++level) {
        const Ints splits = checkedSplits(
            inputs[level], level + 1 < inputs.size() ? inputs[level + 1].count() - 1 : items);
        Ints picked{0};
        for (const int64_t row : rows) {
            require(row >= 0 && row < std::ssize(splits) - 1,
                    "index {} is out of range for {} rows", row, splits.size() - 1);
            picked.push_back(picked.back() + splits[row + 1] - splits[row]);
        }
        checkPositions({picked.back()});
        Ints children(picked.back());
        for (size_t at = 0; at < rows.size(); ++at) {
            std::iota(children.begin() + picked[at], children.begin() + picked[at + 1],
                      splits[rows[at]]);
        }
        rows = std::move(children);
        // A scalar index picks one row, which is no longer ragged.
        if (level > 1 || shape.rank() > 0) {
            outputs.push_back(intVector(picked, splitType));
        }
    }
    outputs.push_back(intVector(rows));
    return outputs;
}

Ints splitsOfRowNumbers(const Tensor& numbers, int64_t rows, int64_t items) {
    const Ints rowOf = integersOf(numbers, 1, "the row numbers");
    require(std::ssize(rowOf) == items && std::ranges::is_sorted(rowOf) &&
                (items == 0 || (rowOf.front() >= 0 && rowOf.back() < rows)),
            "the row numbers must rise, stay under {}, and be {} in all", rows, items);
    checkPositions({rows});
    Ints splits(rows + 1);
    for (const int64_t row : rowOf) {
        ++splits[row + 1];
    }
    std::partial_sum(splits.begin(), splits.end(), splits.begin());
    return splits;
}

/// The splits of each ragged axis, however it was stated.
std::vector<Ints> allSplits(const Tensors& inputs, const std::vector<Partition>& partitions,
                            std::optional<int64_t> rows, int64_t items) {
    std::vector<Ints> levels;
    for (size_t level = 0; level < inputs.size(); ++level) {
        const Tensor& given = inputs[level];
        if (partitions[level] == Partition::RowSplits) {
            const bool isLast = level + 1 == inputs.size();
            const bool nextIsSplits = !isLast && partitions[level + 1] == Partition::RowSplits;
            levels.push_back(checkedSplits(
                given, isLast ? items : inputs[level + 1].count() - (nextIsSplits ? 1 : 0)));
        } else {
            require(rows.has_value(), "row numbers do not say how many rows there are");
            levels.push_back(splitsOfRowNumbers(given, *rows, given.count()));
        }
        require(level == 0 || std::ssize(levels.back()) - 1 == *rows,
                "the row partitions do not fit one another");
        rows = levels.back().back();
    }
    require(rows == items, "the row partitions do not fit {} values", items);
    return levels;
}

Tensor denseCells(const std::vector<Ints>& levels, Shape sizes, int64_t items) {
    if (sizes[0] < 0) {
        sizes[0] = std::ssize(levels[0]) - 1;
    }
    for (int axis = 1; axis < sizes.rank(); ++axis) {
        if (sizes[axis] < 0) {
            Ints lengths = levels[axis - 1];
            std::adjacent_difference(lengths.begin(), lengths.end(), lengths.begin());
            sizes[axis] = std::ranges::max(lengths);
        }
    }
    Tensor cells = Tensor::uninitialized({DType::Int64, sizes});
    std::ranges::fill(cells.writable<int64_t>(), items);
    // Each row, then each item, that is inside the dense tensor, with its flat position so far.
    std::vector<std::pair<int64_t, int64_t>> inside;
    for (int64_t row = 0; cells.count() > 0 && row < std::min(sizes[0], std::ssize(levels[0]) - 1);
         ++row) {
        inside.emplace_back(row, row);
    }
    for (int axis = 1; axis < sizes.rank(); ++axis) {
        const Ints& splits = levels[axis - 1];
        for (const auto& [row, position] : std::exchange(inside, {})) {
            const int64_t length = std::min(splits[row + 1] - splits[row], sizes[axis]);
            for (int64_t column = 0; column < length; ++column) {
                inside.emplace_back(splits[row] + column, position * sizes[axis] + column);
            }
        }
    }
    const auto values = cells.writable<int64_t>();
    for (const auto& [item, position] : inside) {
        values[position] = item;
    }
    return cells;
}

} // namespace

Ints checkedSplits(const Tensor& splits, int64_t items) {
    Ints values = integersOf(splits, 1, "the row splits");
    require(!values.empty() && values.front() == 0 && values.back() == items &&
                std::ranges::is_sorted(values),
            "the row splits must rise from 0 to {}", items);
    return values;
}

Routine raggedGather(int64_t items) {
    return {"RaggedGather", [items](const Tensors& inputs) { return gatherRows(inputs, items); }};
}

Routine raggedToDense(std::vector<Partition> partitions, Shape sizes, std::optional<int64_t> rows,
                      int64_t items) {
    return {"RaggedToDense", [partitions = std::move(partitions), sizes = std::move(sizes), rows,
                              items](const Tensors& inputs) {
                return Tensors{
                    denseCells(allSplits(inputs, partitions, rows, items), sizes, items)};
            }};
}

} // namespace kernelscope::routines
