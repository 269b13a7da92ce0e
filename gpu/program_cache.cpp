#include "gpu/program_cache.h"

#include "core/support/stopwatch.h"
#include "gpu/gl_backend.h"

#include <fmt/format.h>

#include <set>

namespace kernelscope::gpu {
namespace {

constexpr size_t capacity = 512;

bool isPacked(const Defines& defines) {
    return std::ranges::count(defines, "LANES 4") > 0;
}

Program compile(std::string_view name, const Defines& defines, const std::string& body,
                bool edited) {
    return Program(
        {std::string(name), assembleShader(name, defines, body), body, edited, isPacked(defines)});
}

/// "packed, Relu, 2 inputs".
std::string describeVariant(const Defines& defines) {
    std::string text = isPacked(defines) ? "packed" : "unpacked";
    for (const std::string_view define : defines) {
        const std::string_view value = define.substr(define.find(' ') + 1);
        if (define.starts_with("OP_")) {
            text += fmt::format(", {}", define.substr(3));
        } else if (define.starts_with("INPUT_COUNT") && value != "1") {
            text += fmt::format(", {} inputs", value);
        } else if (define.starts_with("RANK")) {
            text += fmt::format(", {} axes", value);
        } else if (define == "INTEGER_INPUT") {
            text += ", integers";
        } else if (define == "ROUND_TO_HALF") {
            text += ", half precision";
        }
    }
    return text;
}

} // namespace

void ProgramCache::setOverrides(const ShaderOverrides& overrides) {
    overrides_ = overrides;
}

ProgramCache::Entry& ProgramCache::get(std::string_view name, const Defines& defines) {
    const auto edit = overrides_.find(std::string(name));
    const bool edited = edit != overrides_.end();
    const std::string key = fmt::format("{}\n{}\n{}", name, fmt::join(defines, ","),
                                        edited ? "edited\n" + edit->second : "");
    auto found = entries_.find(key);
    if (found != entries_.end()) {
        ++counters_.hits;
        ++found->second.hits;
    } else {
        const Stopwatch clock;
        Program program = compile(
            name, defines, edited ? edit->second : builtInShaderBody(std::string(name)), edited);
        if (entries_.size() == capacity) {
            evictOldest();
        }
        ++counters_.misses;
        found = entries_.emplace(key, Entry{std::move(program), defines, 0, clock.milliseconds()})
                    .first;
    }
    found->second.lastUse = counters_.hits + counters_.misses;
    return found->second;
}

void ProgramCache::evictOldest() {
    const auto oldest = std::ranges::min_element(
        entries_, {}, [](const auto& entry) { return entry.second.lastUse; });
    oldest->second.program.destroy();
    entries_.erase(oldest);
    ++counters_.evictions;
}

void ProgramCache::check(const std::string& name, const std::string& body) const {
    // The variants differ in their types, and in which branches of the body they compile.
    std::set<Defines> variants;
    for (const auto& [key, entry] : entries_) {
        if (entry.program.source()->name == name) {
            variants.insert(entry.defines);
        }
    }
    for (const Defines& defines : variants) {
        try {
            compile(name, defines, body, true).destroy();
        } catch (const ShaderError& error) {
            throw ShaderError(fmt::format("{} ({})", error.cause(), describeVariant(defines)),
                              error.line());
        }
    }
    if (!variants.empty()) {
        return;
    }
    try {
        compile(name, {"LANES 4", "INPUT_COUNT 4", "PACKED_INPUTS 15"}, body, true).destroy();
    } catch (const ShaderError&) {
        // The body may be meant for unpacked programs only.
        compile(name, {"LANES 1", "INPUT_COUNT 4"}, body, true).destroy();
    }
}

void ProgramCache::report(BackendCaches& caches) const {
    std::map<int64_t, const Entry*, std::greater<>> byRecency;
    for (const auto& [key, entry] : entries_) {
        byRecency[entry.lastUse] = &entry;
    }
    for (const auto& [lastUse, entry] : byRecency) {
        const ShaderSource& source = *entry->program.source();
        caches.programList.push_back(
            {source.name, describeVariant(entry->defines) + (source.edited ? ", edited" : ""),
             entry->hits, entry->compileMilliseconds});
        caches.compileMilliseconds += entry->compileMilliseconds;
    }
    caches.programs = counters_;
    caches.programs.entries = std::ssize(entries_);
}

} // namespace kernelscope::gpu
