#pragma once

#include <fmt/core.h>

#include <exception>
#include <string>
#include <utility>

namespace kernelscope {

/// The one error type: a cause, with the file and the node that it concerns where they are known.
class Error : public std::exception {
public:
    enum class Kind {
        Input,   ///< The user's model, input or option is at fault.
        Machine, ///< This machine cannot do it: no OpenGL, no memory, a full disk.
    };

    explicit Error(std::string cause, Kind kind = Kind::Input);

    /// A copy that names the file or node. The innermost name, given first, is kept.
    Error inFile(const std::string& file) const;
    Error atNode(const std::string& node) const;

    Kind kind() const { return kind_; }
    const std::string& cause() const { return cause_; }
    const std::string& file() const { return file_; }
    const std::string& node() const { return node_; }

    /// "model.json: node 'stem/conv': cause".
    const char* what() const noexcept override { return message_.c_str(); }

private:
    void compose();

    Kind kind_;
    std::string cause_;
    std::string file_;
    std::string node_;
    std::string message_;
};

/// The exception being handled, as an Error. Call it inside a catch block.
Error currentError();

/// Throws an input error. A cause starts in lower case and has no final full stop.
template <typename... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> cause, Args&&... args) {
    throw Error(fmt::format(cause, std::forward<Args>(args)...));
}

template <typename... Args>
void require(bool condition, fmt::format_string<Args...> cause, Args&&... args) {
    if (!condition) [[unlikely]] {
        refuse(cause, std::forward<Args>(args)...);
    }
}

} // namespace kernelscope
