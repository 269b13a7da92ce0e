#include "core/ops/common/einsum.h"

#include "core/ops/common/reduction.h"

namespace kernelscope::ops {
namespace {

/// One for each axis: a letter's code, or a negative number that counts back from the end of
/// the ellipsis.
using Labels = Ints;

struct Term {
    Value value;
    Labels labels;
};

constexpr std::string_view ellipsis = "...";

int64_t positionOf(const Labels& labels, int64_t label) {
    return std::ranges::find(labels, label) - labels.begin();
}

bool has(const Labels& labels, int64_t label) {
    return positionOf(labels, label) < std::ssize(labels);
}

Labels operator+(Labels a, const Labels& b) {
    a.insert(a.end(), b.begin(), b.end());
    return a;
}

/// Those of the labels that are, or are not, among the others.
Labels filtered(Labels labels, const Labels& others, bool among) {
    std::erase_if(labels, [&](int64_t label) { return has(others, label) != among; });
    return labels;
}

Labels parseLabels(std::string_view text, int ellipsisRank) {
    Labels labels;
    const size_t ellipsisAt = text.find(ellipsis);
    for (size_t at = 0; at < text.size(); ++at) {
        if (at == ellipsisAt) {
            for (int label = -ellipsisRank; label < 0; ++label) {
                labels.push_back(label);
            }
            at += ellipsis.size() - 1;
        } else {
            const auto letter = static_cast<unsigned char>(text[at]);
            require(std::isalpha(letter) != 0, "'{}' is not a valid part of an equation", text);
            labels.push_back(letter);
        }
    }
    return labels;
}

/// An axis for each distinct label: where a label repeats, the diagonal.
Term takeDiagonals(KernelSink& sink, const Value& x, const Labels& labels) {
    const Ints dense = x.count() > 0 ? x.shape().strides() : Ints(x.rank());
    Labels distinct;
    Ints sizes;
    Ints strides;
    for (int axis = 0; axis < x.rank(); ++axis) {
        const int64_t position = positionOf(distinct, labels[axis]);
        if (position == std::ssize(distinct)) {
            distinct.push_back(labels[axis]);
            sizes.push_back(x.shape()[axis]);
            strides.push_back(0);
        }
        require(sizes[position] == x.shape()[axis],
                "axes with one label differ in size in shape {}", x.shape());
        strides[position] += dense[axis];
    }
    return {strided(sink, x, {Shape(sizes), strides, 0, "Diagonal"}), distinct};
}

Term parseOperand(KernelSink& sink, std::string_view text, const Value& x) {
    const int64_t ellipsisRank = x.rank() - std::ssize(text) + std::ssize(ellipsis);
    const Labels labels = parseLabels(text, static_cast<int>(ellipsisRank));
    require(std::ssize(labels) == x.rank(), "'{}' does not fit shape {}", text, x.shape());
    return takeDiagonals(sink, x, labels);
}

Ints axesOf(const Term& term, const Labels& labels) {
    Ints axes;
    for (const int64_t label : labels) {
        axes.push_back(positionOf(term.labels, label));
    }
    return axes;
}

Shape sizesOf(const Term& term, const Labels& labels) {
    Ints sizes = axesOf(term, labels);
    for (int64_t& size : sizes) {
        size = term.value.shape()[size];
    }
    return Shape(sizes);
}

Term keepOnly(KernelSink& sink, const Term& term, const Labels& needed) {
    const Ints axes = axesOf(term, filtered(term.labels, needed, false));
    return {reduce(sink, ReduceOp::Sum, term.value, axes), filtered(term.labels, needed, true)};
}

Value asMatrices(KernelSink& sink, const Term& term, const Labels& batch, const Labels& rows,
                 const Labels& columns) {
    const Shape matrix{sizesOf(term, rows).count(), sizesOf(term, columns).count()};
    return reshape(sink, transpose(sink, term.value, axesOf(term, batch + rows + columns)),
                   sizesOf(term, batch) + matrix);
}

/// Multiplies two terms, summing over the labels that nothing later needs.
Term contract(KernelSink& sink, const Term& first, const Term& second, const Labels& needed) {
    const Term a = keepOnly(sink, first, needed + second.labels);
    const Term b = keepOnly(sink, second, needed + first.labels);
    const Labels shared = filtered(a.labels, b.labels, true);
    const Labels batch = filtered(shared, needed, true);
    const Labels inner = filtered(shared, needed, false);
    const Labels rows = filtered(a.labels, shared, false);
    const Labels columns = filtered(b.labels, shared, false);
    require(sizesOf(a, inner) == sizesOf(b, inner),
            "the summed axes of shapes {} and {} differ in size", first.value.shape(),
            second.value.shape());

    const bool transposeB = b.labels == batch + columns + inner;
    const Value left = asMatrices(sink, a, batch, rows, inner);
    const Value right = transposeB ? asMatrices(sink, b, batch, columns, inner)
                                   : asMatrices(sink, b, batch, inner, columns);
    const Value product = sink.call(kernel::MatMul{false, transposeB}, {left, right});
    const Shape shape =
        product.shape().slice(0, product.rank() - 2) + sizesOf(a, rows) + sizesOf(b, columns);
    return {reshape(sink, product, shape), batch + rows + columns};
}

} // namespace

Value einsum(KernelSink& sink, std::string_view equation, const Values& operands) {
    std::string compact(equation);
    std::erase(compact, ' ');
    const size_t arrow = compact.find("->");
    require(arrow != std::string::npos, "the equation '{}' has no '->'", equation);
    std::string_view rest = std::string_view(compact).substr(0, arrow);
    require(std::ranges::count(rest, ',') + 1 == std::ssize(operands),
            "the equation '{}' does not fit {} operands", equation, operands.size());

    std::vector<Term> terms;
    int ellipsisRank = 0;
    for (const Value& operand : operands) {
        const std::string_view text = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(text.size() + 1, rest.size()));
        terms.push_back(parseOperand(sink, text, operand));
        for (const int64_t label : terms.back().labels) {
            ellipsisRank = std::max(ellipsisRank, static_cast<int>(-label));
        }
    }
    const Labels output = parseLabels(compact.substr(arrow + 2), ellipsisRank);

    Term result = terms.front();
    for (size_t next = 1; next < terms.size(); ++next) {
        Labels needed = output;
        for (size_t later = next + 1; later < terms.size(); ++later) {
            needed = needed + terms[later].labels;
        }
        result = contract(sink, result, terms[next], needed);
    }
    result = keepOnly(sink, result, output);
    require(result.labels.size() == output.size(),
            "the output of '{}' repeats a label or has one that no operand has", equation);
    return transpose(sink, result.value, axesOf(result, output));
}

} // namespace kernelscope::ops
