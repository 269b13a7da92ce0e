#pragma once

#include "core/run/backend.h"

namespace kernelscope::gpu {

/// A uniform's name and components. The program's own declaration says how they are grouped.
struct Uniform {
    Uniform(std::string_view name, int64_t value) : name(name), values(Ints{value}) {}
    Uniform(std::string_view name, Ints values) : name(name), values(std::move(values)) {}
    Uniform(std::string_view name, std::vector<float> values)
        : name(name), values(std::move(values)) {}

    std::string_view name;
    std::variant<Ints, std::vector<float>> values;
};

/// A compiled compute shader.
class Program {
public:
    /// Throws ShaderError with the driver's first complaint.
    explicit Program(ShaderSource source);

    const std::shared_ptr<const ShaderSource>& source() const { return source_; }
    void use() const;
    /// Not a destructor, since the context may be gone by then, and has freed everything itself.
    void destroy() const;

    /// Whether the compiler kept it.
    bool declares(std::string_view uniform) const { return uniforms_.contains(uniform); }
    /// Ignores a uniform that the program does not use.
    void set(const Uniform& uniform) const;
    /// "(3, 3)", "[1, 256]".
    std::string describe(const Uniform& uniform) const;

private:
    struct Declaration {
        int location = 0;
        int components = 1;
        bool isFloat = false;
    };

    void findUniforms();

    std::shared_ptr<const ShaderSource> source_;
    unsigned name_ = 0;
    std::map<std::string, Declaration, std::less<>> uniforms_;
};

} // namespace kernelscope::gpu
