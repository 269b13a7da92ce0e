#pragma once

#include <fmt/core.h>

#include <algorithm>

namespace kernelscope {

/// Base of the fmt::formatter for a type that has a toString() overload.
struct ToStringFormatter {
    static constexpr auto parse(fmt::format_parse_context& context) { return context.begin(); }

    template <typename T>
    auto format(const T& value, fmt::format_context& context) const {
        const auto text = toString(value);
        return std::copy(text.begin(), text.end(), context.out());
    }
};

} // namespace kernelscope
