#include "core/tensor/npy.h"

#include "core/support/files.h"

#include <QRegularExpression>
#include <QtEndian>
#include <fmt/format.h>

#include <array>
#include <cstring>

namespace kernelscope {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr const char* cutShort = "the .npy file is cut short";

/// The letter that NumPy gives a dtype's family.
char kindOf(DType dtype) {
    if (dtype == DType::Bool) {
        return 'b';
    }
    if (isInteger(dtype)) {
        return toString(dtype).starts_with('u') ? 'u' : 'i';
    }
    return isComplex(dtype) ? 'c' : 'f';
}

struct Header {
    TensorSpec spec;
    int64_t itemBytes = 0;
    /// The size of the numbers within an item: a complex one has two, a `U` string many.
    int64_t wordBytes = 1;
    bool isBigEndian = false;
    bool isColumnMajor = false;
};

/// The text of a value in the header, which is a Python dictionary.
QString headerValue(const QString& header, const QString& key, const QString& pattern) {
    const auto match = QRegularExpression("['\"]" + key + "['\"]\\s*:\\s*" + pattern).match(header);
    require(match.hasMatch(), "the .npy header is damaged: it has no valid '{}'",
            key.toStdString());
    return match.captured(1);
}

void parseDType(const QString& descriptor, Header& header) {
    require(!descriptor.contains("|O"),
            "this is an array of Python objects, which NumPy stores as a pickle; save a numeric "
            "array or an `S` array of one shape instead");
    require(descriptor != "[", "structured arrays are not supported; save one field instead");
    const auto match = QRegularExpression("^.([<>|=]?)([a-zA-Z])([0-9]{1,9}).$").match(descriptor);
    const char kind = match.hasMatch() ? match.captured(2).front().toLatin1() : '?';
    header.isBigEndian = match.captured(1) == ">";
    header.itemBytes = match.captured(3).toLongLong();
    if ((kind == 'S' || kind == 'U') && header.itemBytes > 0) {
        header.spec.dtype = DType::String;
        header.wordBytes = kind == 'U' ? 4 : 1;
        header.itemBytes *= header.wordBytes;
        return;
    }
    for (int index = 0; index < static_cast<int>(DType::String); ++index) {
        const auto dtype = static_cast<DType>(index);
        if (kindOf(dtype) == kind && encodedBytes(dtype) == header.itemBytes) {
            header.spec.dtype = dtype;
            header.wordBytes = header.itemBytes / (isComplex(dtype) ? 2 : 1);
            return;
        }
    }
    refuse("the dtype {} is not supported", descriptor.toStdString());
}

Header parseHeader(std::string_view dictionary) {
    const QString text = QString::fromLatin1(QByteArrayView(dictionary));
    Header header;
    parseDType(headerValue(text, "descr", R"((\[|['"][^'"]{0,64}['"]))"), header);
    header.isColumnMajor = headerValue(text, "fortran_order", "(True|False)") == "True";
    Ints sizes;
    // Python 2 ends long integers in L.
    const QString shape = headerValue(text, "shape", R"(\(([0-9L, ]*)\))").remove('L').remove(' ');
    for (const QString& size : shape.split(',', Qt::SkipEmptyParts)) {
        bool fits = false;
        sizes.push_back(size.toLongLong(&fits));
        require(fits, "the array is too large: one dimension is {}", size.toStdString());
    }
    header.spec.shape = Shape(std::move(sizes));
    header.spec.checkLimits();
    return header;
}

std::string toRowMajor(std::string_view data, const Header& header) {
    const Ints& sizes = header.spec.shape.sizes();
    const Ints strides = header.spec.shape.strides();
    std::string result(data.size(), '\0');
    Ints place(sizes.size());
    int64_t target = 0;
    for (int64_t source = 0; source < std::ssize(data); source += header.itemBytes) {
        std::memcpy(&result[target * header.itemBytes], &data[source], header.itemBytes);
        for (size_t axis = 0; axis < sizes.size(); ++axis) {
            target += strides[axis];
            if (++place[axis] < sizes[axis]) {
                break;
            }
            target -= strides[axis] * sizes[axis];
            place[axis] = 0;
        }
    }
    return result;
}

/// Strings are padded with zeros.
Tensor decodeStrings(std::string_view data, const Header& header) {
    Tensor tensor = Tensor::uninitialized(header.spec);
    for (std::string& text : tensor.writable<std::string>()) {
        text = data.substr(0, header.itemBytes);
        data.remove_prefix(header.itemBytes);
        if (header.wordBytes == 4) {
            std::u32string wide(text.size() / 4, 0);
            std::memcpy(wide.data(), text.data(), text.size());
            text = QString::fromStdU32String(wide).toStdString();
        }
        text.erase(text.find_last_not_of('\0') + 1);
    }
    return tensor;
}

std::string encodeHeader(const std::string& descriptor, const Shape& shape) {
    std::string text =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", descriptor,
                    fmt::join(shape, ", "), shape.rank() == 1 ? "," : "");
    // The data must start at a multiple of 64 bytes.
    const size_t before = magic.size() + 4;
    text.append(63 - (before + text.size()) % 64, ' ').append("\n");
    const std::array<char, 4> versionAndSize = {1, 0, static_cast<char>(text.size() & 0xFF),
                                                static_cast<char>(text.size() >> 8)};
    return std::string(magic).append(versionAndSize.data(), versionAndSize.size()).append(text);
}

std::string encodeStrings(const Tensor& tensor) {
    size_t width = 1;
    for (const std::string& text : tensor.values<std::string>()) {
        width = std::max(width, text.size());
    }
    std::string contents = encodeHeader(fmt::format("|S{}", width), tensor.shape());
    for (const std::string& text : tensor.values<std::string>()) {
        contents.append(text).append(width - text.size(), '\0');
    }
    return contents;
}

} // namespace

bool isNpy(std::string_view contents) {
    return contents.starts_with(magic);
}

Tensor decodeNpy(std::string_view contents) {
    require(isNpy(contents), "this is not a .npy file");
    require(contents.size() >= 12, "{}", cutShort);
    const int version = static_cast<unsigned char>(contents[6]);
    require(version >= 1 && version <= 3, "version {} of the .npy format is not supported",
            version);
    const size_t start = version == 1 ? 10 : 12;
    const size_t length = version == 1 ? qFromLittleEndian<uint16_t>(&contents[8])
                                       : qFromLittleEndian<uint32_t>(&contents[8]);
    require(start + length <= contents.size(), "{}", cutShort);
    const Header header = parseHeader(contents.substr(start, length));

    std::string_view data = contents.substr(start + length);
    const int64_t needed = header.spec.shape.count() * header.itemBytes;
    require(std::ssize(data) == needed, "{}: {} {} needs {} bytes, but it holds {}",
            std::ssize(data) < needed ? cutShort : "the .npy file is too long", header.spec.dtype,
            header.spec.shape, needed, data.size());
    std::string rearranged;
    if (header.isColumnMajor || header.isBigEndian) {
        rearranged = header.isColumnMajor ? toRowMajor(data, header) : std::string(data);
        for (int64_t word = 0; header.isBigEndian && word < needed; word += header.wordBytes) {
            std::reverse(&rearranged[word], &rearranged[word] + header.wordBytes);
        }
        data = rearranged;
    }
    return header.spec.dtype == DType::String
               ? decodeStrings(data, header)
               : Tensor::decode(header.spec, std::as_bytes(std::span(data)));
}

std::string encodeNpy(const Tensor& tensor) {
    if (tensor.dtype() == DType::String) {
        return encodeStrings(tensor);
    }
    const DType dtype = tensor.dtype() == DType::BFloat16 ? DType::Float32 : tensor.dtype();
    const std::vector<std::byte> data = tensor.converted(dtype).encode();
    const int bytes = encodedBytes(dtype);
    std::string contents = encodeHeader(
        fmt::format("{}{}{}", bytes == 1 ? '|' : '<', kindOf(dtype), bytes), tensor.shape());
    contents.append(reinterpret_cast<const char*>(data.data()), data.size());
    return contents;
}

Tensor readNpy(const std::string& path) {
    return withFileNamed(path, [&] { return decodeNpy(FileBytes(path).text()); });
}

void writeNpy(const std::string& path, const Tensor& tensor) {
    writeFile(path, encodeNpy(tensor));
}

} // namespace kernelscope
