#include "core/tensor/npy.h"
#include "core/tensor/npz.h"
#include "tests/fuzz/fuzz.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace kernelscope;
    return testing::fuzz(data, size, [](std::string_view contents) {
        if (isZip(contents)) {
            decodeNpz(contents);
            return;
        }
        const Tensor tensor = decodeNpy(contents);
        if (decodeNpy(encodeNpy(tensor)).spec() != tensor.spec()) {
            std::abort();
        }
    });
}
