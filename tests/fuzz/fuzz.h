#pragma once

#include "core/support/error.h"

#include <cstdint>
#include <string_view>

namespace kernelscope::testing {

/// Gives a parser the fuzzer's bytes. It may refuse them; any other exception is a finding.
template <typename Parse>
int fuzz(const uint8_t* data, size_t size, Parse parse) {
    try {
        parse(std::string_view(reinterpret_cast<const char*>(data), size));
    } catch (const Error&) {
        return 0;
    }
    return 0;
}

} // namespace kernelscope::testing
