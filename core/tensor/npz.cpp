#include "core/tensor/npz.h"

#include "core/support/files.h"
#include "core/support/limits.h"
#include "core/tensor/npy.h"

#include <QIODevice>
#include <zip.h>

namespace kernelscope {
namespace {

using Source = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

constexpr std::string_view suffix = ".npy";
constexpr size_t chunkBytes = 1 << 16;

/// libzip works in memory here, so it can fail to write only for lack of that.
void checkAllocation(bool succeeded) {
    if (!succeeded) {
        throw std::bad_alloc();
    }
}

Source sourceOf(std::string_view contents) {
    Source source(zip_source_buffer_create(contents.data(), contents.size(), 0, nullptr),
                  zip_source_free);
    checkAllocation(source != nullptr);
    return source;
}

/// Null if the source is not an archive.
Archive openArchive(const Source& source, int flags) {
    Archive archive(zip_open_from_source(source.get(), flags, nullptr), zip_discard);
    if (archive) {
        zip_source_keep(source.get());
    }
    return archive;
}

std::string readEntry(zip_t* archive, const zip_stat_t& entry) {
    require(entry.size <= limits::tensorBytes + chunkBytes,
            "it is too large: the limit for a tensor is 4 GiB");
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(archive, entry.index, 0), zip_fclose);
    require(file != nullptr, "it cannot be read: {}", zip_strerror(archive));

    // The stated size is not trusted with an allocation, and reading to the end checks the CRC.
    std::string contents;
    std::string chunk(chunkBytes, '\0');
    while (const zip_int64_t count = zip_fread(file.get(), chunk.data(), chunk.size())) {
        require(count > 0, "it is damaged: {}", zip_file_strerror(file.get()));
        contents.append(chunk, 0, count);
        require(contents.size() <= entry.size, "it is damaged: it is longer than stated");
        require(isNpy(contents), "it is not a .npy array");
    }
    return contents;
}

void addEntry(zip_t* archive, const std::string& name, std::string_view contents) {
    Source source = sourceOf(contents);
    const zip_int64_t index = zip_file_add(archive, (name + std::string(suffix)).c_str(),
                                           source.get(), ZIP_FL_OVERWRITE | ZIP_FL_ENC_GUESS);
    require(index >= 0, "'{}' cannot be stored: {}", name, zip_strerror(archive));
    std::ignore = source.release();
    zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
}

/// An archive in memory.
Source packArchive(const std::vector<NamedTensor>& tensors) {
    Source source = sourceOf({});
    Archive archive = openArchive(source, ZIP_TRUNCATE);
    checkAllocation(archive != nullptr);
    std::vector<std::string> arrays;
    arrays.reserve(tensors.size());
    for (const auto& [name, value] : tensors) {
        addEntry(archive.get(), name, arrays.emplace_back(encodeNpy(value)));
    }
    checkAllocation(zip_close(archive.get()) == 0);
    std::ignore = archive.release();
    return source;
}

} // namespace

bool isZip(std::string_view contents) {
    return contents.starts_with("PK\x03\x04") || contents.starts_with("PK\x05\x06");
}

std::vector<NamedTensor> decodeNpz(std::string_view contents) {
    require(isZip(contents), "this is not an .npz file");
    const Source source = sourceOf(contents);
    const Archive archive = openArchive(source, ZIP_RDONLY);
    require(archive != nullptr, "the .npz file is cut short or damaged");

    std::vector<NamedTensor> tensors;
    for (zip_int64_t index = 0; index < zip_get_num_entries(archive.get(), 0); ++index) {
        zip_stat_t entry;
        require(zip_stat_index(archive.get(), index, 0, &entry) == 0, "the .npz file is damaged");
        std::string name = entry.name;
        // Archivers add these when arrays are zipped by hand.
        if (name.ends_with('/') || name.starts_with("__MACOSX/")) {
            continue;
        }
        name.resize(name.size() - (name.ends_with(suffix) ? suffix.size() : 0));
        try {
            tensors.push_back({name, decodeNpy(readEntry(archive.get(), entry))});
        } catch (const Error& error) {
            refuse("entry '{}': {}", name, error.cause());
        }
    }
    return tensors;
}

std::vector<NamedTensor> readNpz(const std::string& path) {
    return withFileNamed(path, [&] { return decodeNpz(FileBytes(path).text()); });
}

void writeNpz(const std::string& path, const std::vector<NamedTensor>& tensors) {
    if (tensors.empty()) {
        // libzip will not write an empty archive, which is just an end record.
        return writeFile(path, "PK\x05\x06" + std::string(18, '\0'));
    }
    writeFile(path, [&](QIODevice& file) {
        const Source source = packArchive(tensors);
        checkAllocation(zip_source_open(source.get()) == 0);
        std::string chunk(chunkBytes, '\0');
        while (const auto count = zip_source_read(source.get(), chunk.data(), chunk.size())) {
            checkAllocation(count > 0);
            if (file.write(chunk.data(), count) != count) {
                return;
            }
        }
    });
}

} // namespace kernelscope
