#pragma once

#include "core/plan/plan.h"

#include <deque>
#include <list>

namespace kernelscope {

struct CacheCounters {
    int64_t hits = 0;
    int64_t misses = 0;
    int64_t evictions = 0;
    int64_t entries = 0;
};

/// A cached order, described for people.
struct OrderCacheEntry {
    std::string model;
    std::string feeds;
    std::string fetches;
    int nodes = 0;
    int64_t hits = 0;
};

struct OrderCacheEvent {
    enum class Kind { Hit, Miss, Eviction };
    Kind kind;
    OrderCacheEntry entry;
    /// Why it missed or was evicted: "the fetches changed".
    std::string reason;
};

struct OrderCacheSnapshot {
    CacheCounters counters;
    int64_t capacity = 0;
    /// Most recently used first.
    std::vector<OrderCacheEntry> entries;
    /// The latest few hundred, oldest first.
    std::vector<OrderCacheEvent> events;
};

/// Keeps the most recently used plans.
class OrderCache {
public:
    struct Lookup {
        PlanPtr plan;
        bool hit = false;
    };

    explicit OrderCache(int64_t capacity) : capacity_(capacity) {}

    Lookup lookup(const Model& model, const PlanKey& key);
    /// Evicts at once, and no more than it must. Zero keeps nothing.
    void setCapacity(int64_t capacity);

    CacheCounters counters() const;
    OrderCacheSnapshot snapshot() const;

private:
    struct Entry {
        PlanPtr plan;
        OrderCacheEntry description;
    };

    std::string reasonForMiss(const PlanKey& key) const;
    void evictBeyondCapacity(const std::string& reason);

    int64_t capacity_;
    CacheCounters counters_;
    std::list<Entry> entries_;
    std::map<PlanKey, std::list<Entry>::iterator> index_;
    std::deque<OrderCacheEvent> events_;
    std::deque<PlanKey> evictedKeys_;
    std::optional<PlanKey> lastKey_;
};

} // namespace kernelscope
