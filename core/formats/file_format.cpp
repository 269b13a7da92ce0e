#include "core/formats/file_format.h"

#include <algorithm>
#include <array>

namespace kernelscope {
namespace {

constexpr size_t headBytes = 4096;

struct Signature {
    size_t offset;
    std::string_view bytes;
    FileFormat format;
};

constexpr auto signatures = std::to_array<Signature>({
    {4, "TFL3", FileFormat::TfLite},
    {0, "\x89HDF", FileFormat::Hdf5},
    {0, "PK\x03\x04", FileFormat::Zip},
    {0, "\x1F\x8B", FileFormat::Gzip},
    {0, "\x93NUMPY", FileFormat::Npy},
    {0, "\x89PNG", FileFormat::Image},
    {0, "\xFF\xD8\xFF", FileFormat::Image},
    // Both begin with a version number in field 1: always 1 for a SavedModel, 3 or more for ONNX.
    {0, "\x08\x01\x12", FileFormat::SavedModel},
    {0, "\x08", FileFormat::Onnx},
});

/// A binary GraphDef may begin with "\n{", but the tag of its first op is a control character.
bool isText(std::string_view contents) {
    return std::ranges::none_of(contents.substr(0, headBytes), [](unsigned char byte) {
        return byte < '\t' || (byte > '\r' && byte < ' ' && byte != '\x1A');
    });
}

} // namespace

FileFormat formatOf(std::string_view contents) {
    if (isText(contents)) {
        const size_t first = contents.find_first_not_of(" \t\r\n");
        const bool isJson =
            first != std::string_view::npos && (contents[first] == '{' || contents[first] == '[');
        // A stray first line should not hide what the file was meant to be.
        const bool isTfjs =
            contents.substr(0, headBytes).find("\"modelTopology\":") != contents.npos;
        return isJson || isTfjs ? FileFormat::Json : FileFormat::Text;
    }
    for (const auto& [offset, bytes, format] : signatures) {
        if (contents.size() > offset && contents.substr(offset).starts_with(bytes)) {
            return format;
        }
    }
    return FileFormat::Binary;
}

} // namespace kernelscope
