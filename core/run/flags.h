#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

enum class Flag {
    OrderCacheEntries,
    MaxTexturesInShader,
    Pack,
    ForceHalfFloats,
    CpuForward,
    CpuForwardThreshold,
    HistoryMegabytes,
};
constexpr size_t flagCount = 7;

struct FlagDefinition {
    enum class Type { Boolean, Integer };

    Flag flag;
    /// As TF.js spells it: "WEBGL_PACK".
    std::string_view name;
    /// For people: "Pack four values".
    std::string_view title;
    std::string_view description;
    Type type;
    int64_t defaultValue;
    int64_t minimum = 0;
    int64_t maximum = 1;
};

std::span<const FlagDefinition> flagDefinitions();
const FlagDefinition& definitionOf(Flag flag);
/// Refuses an unknown name.
Flag flagNamed(std::string_view name);

/// A value for every flag. A run keeps its own copy.
class Flags {
public:
    Flags();

    int64_t value(Flag flag) const { return values_[static_cast<size_t>(flag)]; }
    bool enabled(Flag flag) const { return value(flag) != 0; }
    /// "true", "16".
    std::string text(Flag flag) const;

    /// Refuses a value out of range, and then keeps the old one.
    void set(Flag flag, int64_t value);
    /// From "NAME=VALUE".
    void assign(std::string_view assignment);

    bool operator==(const Flags&) const = default;

private:
    std::array<int64_t, flagCount> values_{};
};

/// The flags in force, with hooks that apply a change at once.
class FlagRegistry {
public:
    using Hook = std::function<void(int64_t)>;

    const Flags& flags() const { return flags_; }
    /// Runs the hooks of the flags whose values change.
    void update(const Flags& flags);
    void onChange(Flag flag, Hook hook);

private:
    Flags flags_;
    std::vector<std::pair<Flag, Hook>> hooks_;
};

} // namespace kernelscope
