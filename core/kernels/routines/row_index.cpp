#include "core/kernels/routines/row_index.h"

#include <farmhash.h>

#include <bit>

namespace kernelscope::routines {
namespace {

constexpr int32_t none = -1;

template <typename T>
uint64_t hashOf(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        return util::Hash64(value.data(), value.size());
    } else {
        const T canonical = value + T{}; // -0 becomes 0.
        return util::Hash64(reinterpret_cast<const char*>(&canonical), sizeof canonical);
    }
}

} // namespace

template <typename T>
size_t RowIndex::bucketFor(std::span<const T> row) const {
    uint64_t hash = 0;
    for (const T& value : row) {
        hash = hash * 31 + hashOf(value);
    }
    const auto* stored = static_cast<const T*>(rows_.data());
    for (;; ++hash) {
        const size_t bucket = hash & (buckets_.size() - 1);
        if (buckets_[bucket] == none ||
            std::equal(row.begin(), row.end(), stored + buckets_[bucket] * width_)) {
            return bucket;
        }
    }
}

RowIndex::RowIndex(Tensor rows) : rows_(std::move(rows)), width_(rows_.shape().without(0).count()) {
    const int64_t count = rows_.shape()[0];
    TensorSpec{DType::Int32, {count, 4}}.checkLimits();
    buckets_.assign(std::bit_ceil<size_t>(2 * count + 1), none);
    firsts_.reserve(count);
    visitStorage(rows_.dtype(), [&]<typename T>() {
        const auto values = rows_.values<T>();
        for (int32_t position = 0; position < count; ++position) {
            const auto row = values.subspan(position * width_, width_);
            int32_t& first = buckets_[bucketFor(row)];
            // Rows with NaN stay out, or they would all queue behind one bucket.
            if (first == none && std::ranges::equal(row, row, std::equal_to())) {
                first = position;
            }
            firsts_.push_back(first == none ? position : first);
        }
    });
}

std::vector<int32_t> RowIndex::find(const Tensor& others) const {
    require(others.dtype() == rows_.dtype(), "{} values cannot be found among {} values",
            others.dtype(), rows_.dtype());
    std::vector<int32_t> found;
    visitStorage(others.dtype(), [&]<typename T>() {
        const auto values = others.values<T>();
        for (int64_t start = 0; start < others.count(); start += width_) {
            found.push_back(buckets_[bucketFor(values.subspan(start, width_))]);
        }
    });
    return found;
}

} // namespace kernelscope::routines
