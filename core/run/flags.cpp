#include "core/run/flags.h"

#include "core/support/error.h"

#include <algorithm>
#include <charconv>

namespace kernelscope {
namespace {

using enum FlagDefinition::Type;
constexpr int64_t unbounded = INT32_MAX;

constexpr std::array<FlagDefinition, flagCount> definitions{{
    {Flag::OrderCacheEntries, "TOPOLOGICAL_SORT_CACHE_MAX_ENTRIES", "Order cache size",
     "How many topological orders are kept. It applies at once; 0 turns the cache off.", Integer,
     100, 0, unbounded},
    {Flag::MaxTexturesInShader, "WEBGL_MAX_TEXTURES_IN_SHADER", "Textures in one shader",
     "How many inputs one pass of AddN or Concat may read. The device's own limit applies if it "
     "is lower.",
     Integer, 16, 2, unbounded},
    {Flag::Pack, "WEBGL_PACK", "Pack four values",
     "Programs handle four values for each texel rather than one, where the shapes allow it.",
     Boolean, 1},
    {Flag::ForceHalfFloats, "WEBGL_FORCE_F16_TEXTURES", "Half-precision textures",
     "Every stored float is rounded to half precision, as on many phones. Integers stay exact.",
     Boolean, 0},
    {Flag::CpuForward, "WEBGL_CPU_FORWARD", "Shape arithmetic on the CPU",
     "Small integer tensors that are already on the host are computed there.", Boolean, 1},
    {Flag::CpuForwardThreshold, "CPU_HANDOFF_SIZE_THRESHOLD", "Size of shape arithmetic",
     "An integer tensor counts as small under this many elements.", Integer, 128, 0, unbounded},
    {Flag::HistoryMegabytes, "HISTORY_BUDGET_MB", "History budget (MB)",
     "Memory for the tensors of earlier steps. Beyond it they are computed again when needed.",
     Integer, 1024, 0, unbounded},
}};

int64_t parse(const FlagDefinition& definition, std::string_view text) {
    if (definition.type == Boolean) {
        require(text == "true" || text == "false" || text == "1" || text == "0",
                "{} must be true or false, not '{}'", definition.name, text);
        return text == "true" || text == "1" ? 1 : 0;
    }
    int64_t value = 0;
    const auto [stop, fault] = std::from_chars(text.begin(), text.end(), value);
    require(fault == std::errc() && stop == text.end(), "{} must be a whole number, not '{}'",
            definition.name, text);
    return value;
}

} // namespace

std::span<const FlagDefinition> flagDefinitions() {
    return definitions;
}

const FlagDefinition& definitionOf(Flag flag) {
    return definitions[static_cast<size_t>(flag)];
}

Flag flagNamed(std::string_view name) {
    std::string known;
    for (const FlagDefinition& definition : definitions) {
        if (definition.name == name) {
            return definition.flag;
        }
        known += fmt::format("{}{}", known.empty() ? "" : ", ", definition.name);
    }
    refuse("unknown flag '{}'; the flags are {}", name, known);
}

Flags::Flags() {
    std::ranges::transform(definitions, values_.begin(), &FlagDefinition::defaultValue);
}

std::string Flags::text(Flag flag) const {
    return definitionOf(flag).type == Boolean ? fmt::format("{}", enabled(flag))
                                              : std::to_string(value(flag));
}

void Flags::set(Flag flag, int64_t value) {
    const FlagDefinition& definition = definitionOf(flag);
    require(value >= definition.minimum, "{} must be at least {}, not {}", definition.name,
            definition.minimum, value);
    require(value <= definition.maximum, "{} must be at most {}, not {}", definition.name,
            definition.maximum, value);
    values_[static_cast<size_t>(flag)] = value;
}

void Flags::assign(std::string_view assignment) {
    const size_t equals = assignment.find('=');
    const Flag flag = flagNamed(assignment.substr(0, equals));
    require(equals != std::string_view::npos, "{0} needs a value, as in {0}={1}", assignment,
            text(flag));
    set(flag, parse(definitionOf(flag), assignment.substr(equals + 1)));
}

void FlagRegistry::update(const Flags& flags) {
    const Flags previous = std::exchange(flags_, flags);
    for (const auto& [flag, hook] : hooks_) {
        if (previous.value(flag) != flags_.value(flag)) {
            hook(flags_.value(flag));
        }
    }
}

void FlagRegistry::onChange(Flag flag, Hook hook) {
    hooks_.emplace_back(flag, std::move(hook));
}

} // namespace kernelscope
