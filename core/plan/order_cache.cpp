#include "core/plan/order_cache.h"

#include <filesystem>

namespace kernelscope {
namespace {

constexpr size_t eventsKept = 500;

std::string listNames(const Graph& graph, const std::vector<TensorRef>& tensors) {
    constexpr size_t mostListed = 8;
    std::string names;
    for (size_t index = 0; index < std::min(tensors.size(), mostListed); ++index) {
        names += (index == 0 ? "" : ", ") + graph.nameOf(tensors[index]);
    }
    if (tensors.size() > mostListed) {
        names += fmt::format(" and {} more", tensors.size() - mostListed);
    }
    return names;
}

template <typename T>
void appendBounded(std::deque<T>& items, T item) {
    items.push_back(std::move(item));
    if (items.size() > eventsKept) {
        items.pop_front();
    }
}

} // namespace

OrderCache::Lookup OrderCache::lookup(const Model& model, const PlanKey& key) {
    if (const auto found = index_.find(key); found != index_.end()) {
        entries_.splice(entries_.begin(), entries_, found->second);
        Entry& entry = entries_.front();
        ++entry.description.hits;
        ++counters_.hits;
        appendBounded(events_, {OrderCacheEvent::Kind::Hit, entry.description});
        lastKey_ = key;
        return {entry.plan, true};
    }

    const PlanPtr plan = makePlan(model, key);
    const OrderCacheEntry description{
        std::filesystem::path(model.path).filename(), listNames(model.main(), key.feeds),
        listNames(model.main(), key.fetches), static_cast<int>(plan->main.instructions.size())};
    ++counters_.misses;
    appendBounded(events_, {OrderCacheEvent::Kind::Miss, description, reasonForMiss(key)});
    lastKey_ = key;
    if (capacity_ > 0) {
        entries_.push_front({plan, description});
        index_[key] = entries_.begin();
        evictBeyondCapacity("the cache was full");
    }
    return {plan, false};
}

void OrderCache::setCapacity(int64_t capacity) {
    require(capacity >= 0, "the order cache's capacity cannot be negative");
    capacity_ = capacity;
    evictBeyondCapacity(fmt::format("the capacity was lowered to {}", capacity));
}

CacheCounters OrderCache::counters() const {
    CacheCounters counters = counters_;
    counters.entries = std::ssize(entries_);
    return counters;
}

OrderCacheSnapshot OrderCache::snapshot() const {
    OrderCacheSnapshot snapshot{counters(), capacity_, {}, {events_.begin(), events_.end()}};
    for (const Entry& entry : entries_) {
        snapshot.entries.push_back(entry.description);
    }
    return snapshot;
}

std::string OrderCache::reasonForMiss(const PlanKey& key) const {
    if (capacity_ == 0) {
        return "the cache is off";
    }
    if (std::ranges::find(evictedKeys_, key) != evictedKeys_.end()) {
        return "its entry had been evicted";
    }
    if (!lastKey_ || lastKey_->model != key.model) {
        return "the model had not run with these feeds and fetches";
    }
    if (lastKey_->feeds != key.feeds) {
        return "the feeds changed";
    }
    return lastKey_->fetches != key.fetches ? "the fetches changed" : "the cache was off";
}

void OrderCache::evictBeyondCapacity(const std::string& reason) {
    while (std::ssize(entries_) > capacity_) {
        const Entry& oldest = entries_.back();
        ++counters_.evictions;
        appendBounded(events_, {OrderCacheEvent::Kind::Eviction, oldest.description, reason});
        appendBounded(evictedKeys_, oldest.plan->key);
        index_.erase(oldest.plan->key);
        entries_.pop_back();
    }
}

} // namespace kernelscope
