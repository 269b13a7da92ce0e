#include "core/input/image_file.h"
#include "core/input/image_tensor.h"
#include "tests/fuzz/fuzz.h"

#include <QBuffer>
#include <QImageReader>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using namespace kernelscope;
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    return testing::fuzz(data, size, [](std::string_view contents) {
        // A few bytes may rightly describe a huge picture, which would only slow the search.
        QBuffer buffer;
        buffer.setData(QByteArrayView(contents).toByteArray());
        const QSize stated = QImageReader(&buffer).size();
        if (stated.width() > 512 || stated.height() > 512) {
            return;
        }
        const QImage image = decodeImage(contents);
        for (const Fit fit : {Fit::Stretch, Fit::Crop, Fit::Pad}) {
            imageToTensor(image, {.height = 5, .width = 7}, DType::Float32, {.fit = fit});
        }
    });
}
