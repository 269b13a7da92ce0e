#include "gpu/program.h"

#include <QRegularExpression>
#include <epoxy/gl.h>
#include <fmt/format.h>

namespace kernelscope::gpu {
namespace {

[[noreturn]] void throwCompileError(const ShaderSource& source, GLuint program) {
    std::array<char, 4096> buffer{};
    glGetProgramInfoLog(program, buffer.size(), nullptr, buffer.data());
    glDeleteProgram(program);
    const QString log = QString::fromUtf8(buffer.data()).trimmed();

    // Mesa writes "1:12(5): error: ...", NVIDIA "1(12) : error C1008: ...", and AMD
    // "ERROR: 1:12: ...".
    static const QRegularExpression firstError(
        R"(^(?=.*error)(?:ERROR: )?(\d+)[:(](\d+)[\d()]* ?: ?(?:error\w*[^:]*: )?(.*)$)",
        QRegularExpression::MultilineOption | QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch match = firstError.match(log);
    const int bodyLines = static_cast<int>(std::ranges::count(source.body, '\n')) + 1;
    const int line =
        match.hasMatch() && match.captured(1) != "2" && match.captured(2).toInt() <= bodyLines
            ? match.captured(2).toInt()
            : 0;
    const std::string message = (match.hasMatch() ? match.captured(3) : log).toStdString();
    throw ShaderError(fmt::format("the {} shader does not compile: {}{}", source.name,
                                  line > 0 ? fmt::format("line {}: ", line) : "", message),
                      line);
}

int componentsOf(GLenum type) {
    switch (type) {
    case GL_INT_VEC2:
    case GL_FLOAT_VEC2:
        return 2;
    case GL_INT_VEC3:
    case GL_FLOAT_VEC3:
        return 3;
    case GL_INT_VEC4:
    case GL_FLOAT_VEC4:
        return 4;
    default:
        return 1;
    }
}

} // namespace

Program::Program(ShaderSource source) : source_(std::make_shared<ShaderSource>(std::move(source))) {
    const char* text = source_->text.c_str();
    name_ = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    GLint linked = GL_FALSE;
    glGetProgramiv(name_, GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        throwCompileError(*source_, name_);
    }
    findUniforms();
}

void Program::findUniforms() {
    GLint count = 0;
    glGetProgramiv(name_, GL_ACTIVE_UNIFORMS, &count);
    for (GLint index = 0; index < count; ++index) {
        std::array<char, 256> name{};
        GLint size = 0;
        GLenum type = 0;
        glGetActiveUniform(name_, index, name.size(), nullptr, &size, &type, name.data());
        const std::string_view full = name.data();
        const bool isFloat = type == GL_FLOAT || (type >= GL_FLOAT_VEC2 && type <= GL_FLOAT_VEC4);
        uniforms_.emplace(
            full.substr(0, full.find('[')),
            Declaration{glGetUniformLocation(name_, name.data()), componentsOf(type), isFloat});
    }
}

void Program::use() const {
    glUseProgram(name_);
}

void Program::destroy() const {
    glDeleteProgram(name_);
}

void Program::set(const Uniform& uniform) const {
    const auto found = uniforms_.find(uniform.name);
    if (found == uniforms_.end()) {
        return;
    }
    const Declaration& declared = found->second;
    std::visit(
        [&](const auto& values) {
            const auto count = static_cast<GLsizei>(values.size()) / declared.components;
            if (declared.isFloat) {
                const std::array setters{glUniform1fv, glUniform2fv, glUniform3fv, glUniform4fv};
                const std::vector<GLfloat> floats(values.begin(), values.end());
                setters[declared.components - 1](declared.location, count, floats.data());
            } else {
                const std::array setters{glUniform1iv, glUniform2iv, glUniform3iv, glUniform4iv};
                const std::vector<GLint> ints(values.begin(), values.end());
                setters[declared.components - 1](declared.location, count, ints.data());
            }
        },
        uniform.values);
}

std::string Program::describe(const Uniform& uniform) const {
    const size_t components = uniforms_.find(uniform.name)->second.components;
    std::vector<std::string> groups;
    std::visit(
        [&](const auto& values) {
            for (size_t first = 0; first + components <= values.size(); first += components) {
                const auto group =
                    fmt::to_string(fmt::join(std::span(values).subspan(first, components), ", "));
                groups.push_back(components == 1 ? group : "(" + group + ")");
            }
        },
        uniform.values);
    return groups.size() == 1 ? groups.front() : fmt::format("[{}]", fmt::join(groups, ", "));
}

} // namespace kernelscope::gpu
