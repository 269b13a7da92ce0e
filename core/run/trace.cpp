#include "core/run/trace.h"

namespace kernelscope {

TensorRecord recordOf(const Value& value) {
    if (value.isDead()) {
        return {};
    }
    const Buffer& buffer = value.buffer();
    return {value.spec(), buffer.id(), buffer.container ? buffer.container->summary() : ""};
}

std::string scopePath(const Scope* scope) {
    std::string path;
    for (; scope != nullptr; scope = scope->parent.get()) {
        path = fmt::format("{}{}{}{}", scope->name,
                           scope->iteration ? fmt::format(" #{}", *scope->iteration) : "",
                           path.empty() ? "" : " › ", path);
    }
    return path;
}

} // namespace kernelscope
