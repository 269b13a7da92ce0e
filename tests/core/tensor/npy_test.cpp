#include "core/tensor/npy.h"

#include "core/tensor/npz.h"
#include "tests/support/messages.h"
#include "tests/support/registry.h"
#include "tests/support/scratch_folder.h"

namespace kernelscope::testing {
namespace {

std::string npy(const std::string& descriptor, const std::string& shape, const std::string& data,
                bool isFortran = false, char version = 1) {
    const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n",
                                           descriptor, isFortran ? "True" : "False", shape);
    std::string length(version == 1 ? 2 : 4, '\0');
    length[0] = static_cast<char>(header.size());
    return std::string("\x93NUMPY") + version + '\0' + length + header + data;
}

} // namespace

class NpyTest : public QObject {
    Q_OBJECT

private slots:
    void writesWhatNumPyWrites() {
        const std::string written = encodeNpy(Tensor::fromInts({DType::Int16, {2}}, {1, -2}));
        const std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
        QCOMPARE(written, std::string("\x93NUMPY\1\0\x76\0", 10) + header + std::string(60, ' ') +
                              "\n" + bytesOf<int16_t>({1, -2}));
    }

    void keepsEveryDTypeAndShape() {
        for (int index = 0; index < static_cast<int>(DType::String); ++index) {
            const auto dtype = static_cast<DType>(index);
            for (const Shape& shape : {Shape{}, Shape{0, 2}, Shape{3}, Shape{2, 1, 3}}) {
                Ints values(shape.count());
                std::iota(values.begin(), values.end(), 0);
                const Tensor tensor = Tensor::fromInts({dtype, shape}, values);
                const Tensor read = decodeNpy(encodeNpy(tensor));
                QVERIFY(read.dtype() == (dtype == DType::BFloat16 ? DType::Float32 : dtype));
                QCOMPARE(read.shape().sizes(), shape.sizes());
                QCOMPARE(read.toInts(), tensor.toInts());
            }
        }
    }

    void keepsStrings() {
        const std::vector<std::string> words = {"", std::string("a\0b", 3), "größe"};
        const Tensor read = decodeNpy(encodeNpy(Tensor::fromStrings({3}, words)));
        QVERIFY(std::ranges::equal(read.values<std::string>(), words));
        QCOMPARE(decodeNpy(npy("'<U2'", "(1,)", bytesOf<uint32_t>({0xF6, 0}))).text(0), "ö");
    }

    void readsEveryArrangement() {
        const Ints expected = {1, 2, 3, 4, 5, 6};
        const std::string columns = bytesOf<int8_t>({1, 4, 2, 5, 3, 6});
        QCOMPARE(decodeNpy(npy("'|i1'", "(2, 3)", columns, true)).toInts(), expected);
        QCOMPARE(decodeNpy(npy("'|i1'", "(2L, 1L, 3L)", columns, true, 2)).toInts(), expected);
        QCOMPARE(decodeNpy(npy("'>i2'", "()", "\1\2", false, 3)).toInts(), Ints{0x102});
        const std::string complex("\x3F\x80\0\0\x40\0\0\0", 8);
        QCOMPARE(decodeNpy(npy("'>c8'", "()", complex)).text(0), "1+2j");
    }

    void explainsWhatItRefuses() {
        VERIFY_ERROR(decodeNpy(npy("'<f4'", "(2,)", "1234")), "cut short.*needs 8 bytes");
        VERIFY_ERROR(decodeNpy(npy("'<f4'", "()", "12345")), "too long");
        VERIFY_ERROR(decodeNpy(npy("'|O'", "(1,)", "")), "pickle");
        VERIFY_ERROR(decodeNpy(npy("[('a', '<f4')]", "(1,)", "")), "structured");
        VERIFY_ERROR(decodeNpy(npy("'<M8[s]'", "(1,)", "")), "M8.* is not supported");
        VERIFY_ERROR(decodeNpy(npy("'<f4'", "(4294967296, 4294967296)", "")), "too large");
        VERIFY_ERROR(decodeNpy(npy("'<f4'", "(-1,)", "")), "header is damaged");
    }

    void archivesKeepNamesAsTheyAre() {
        const ScratchFolder folder;
        const Tensor one = Tensor::scalar(DType::Float32, 1);
        const Tensor two = Tensor::scalar(DType::Int64, 2);
        writeNpz(folder.path("a.npz"), {{"net/y:1", one}, {"結果.npy", one}, {"net/y:1", two}});
        const std::vector<NamedTensor> read = readNpz(folder.path("a.npz"));
        QCOMPARE(read.size(), 2);
        QCOMPARE(read[0].name, "net/y:1");
        QCOMPARE(read[0].value.toInts(), Ints{2});
        QCOMPARE(read[1].name, "結果.npy");

        writeNpz(folder.path("a.npz"), {});
        QVERIFY(readNpz(folder.path("a.npz")).empty());
    }

    void refusesADamagedArchive() {
        const ScratchFolder folder;
        writeNpz(folder.path("a.npz"), {{"x", Tensor::zeros({DType::Float32, {100}})}});
        std::string archive = readFile(folder.path("a.npz"));
        VERIFY_ERROR(readNpz(folder.write("cut.npz", archive.substr(0, 300))), "cut.npz: .*short");
        archive[300] = 1;
        VERIFY_ERROR(decodeNpz(archive), "entry 'x': it is damaged");
    }
};

KERNELSCOPE_TEST(NpyTest)

} // namespace kernelscope::testing

#include "npy_test.moc"
