#include "core/formats/file_format.h"
#include "core/formats/tensorflow/readers.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/model_checks.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace kernelscope;
    return testing::fuzz(data, size, [](std::string_view contents) {
        Model model;
        if (formatOf(contents) == FileFormat::Text) {
            readTextGraphDef(contents, model);
        } else {
            readBinaryGraphDef(contents, model);
        }
        testing::checkModel(model);
    });
}
