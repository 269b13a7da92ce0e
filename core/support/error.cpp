#include "core/support/error.h"

#include <new>

namespace kernelscope {

Error::Error(std::string cause, Kind kind) : kind_(kind), cause_(std::move(cause)) {
    compose();
}

Error Error::inFile(const std::string& file) const {
    Error error = *this;
    if (file_.empty()) {
        error.file_ = file;
        error.compose();
    }
    return error;
}

Error Error::atNode(const std::string& node) const {
    Error error = *this;
    if (node_.empty()) {
        error.node_ = node;
        error.compose();
    }
    return error;
}

void Error::compose() {
    message_ = file_.empty() ? "" : file_ + ": ";
    if (!node_.empty()) {
        message_ += fmt::format("node '{}': ", node_);
    }
    message_ += cause_;
}

Error currentError() {
    try {
        throw;
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return Error("out of memory; try a smaller input, or close other programs",
                     Error::Kind::Machine);
    } catch (const std::exception& error) {
        return Error(error.what());
    }
}

} // namespace kernelscope
