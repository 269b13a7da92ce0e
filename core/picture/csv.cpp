#include "core/picture/csv.h"

#include <QIODevice>

namespace kernelscope {
namespace {

std::string quotedText(const std::string& text) {
    const size_t start = text.find_first_not_of(" \t\r\n");
    const bool formula = start != std::string::npos &&
                         std::string_view("=+-@").find(text[start]) != std::string_view::npos;
    std::string result = formula ? "\"'" : "\"";
    for (const char character : text) {
        result.append(character == '"' ? 2 : 1, character);
    }
    return result + '"';
}

} // namespace

void writeCsv(QIODevice& device, const Tensor& tensor) {
    constexpr size_t chunkBytes = 1 << 16;
    const int64_t columns = tensor.shape().rank() < 2 ? 1 : tensor.shape()[-1];
    std::string chunk;
    for (int64_t i = 0; i < tensor.count(); ++i) {
        chunk += tensor.dtype() == DType::String ? quotedText(tensor.text(i)) : tensor.text(i);
        chunk += (i + 1) % columns == 0 ? '\n' : ',';
        if (chunk.size() >= chunkBytes || i + 1 == tensor.count()) {
            device.write(chunk.data(), std::ssize(chunk));
            chunk.clear();
        }
    }
}

} // namespace kernelscope
