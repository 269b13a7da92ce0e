#pragma once

#include <QImage>

#include <string_view>

namespace kernelscope {

bool isImage(std::string_view contents);

/// An upright image without alpha: Format_RGBX64 if the file has more than 8 bits a channel,
/// otherwise Format_RGB32. Refuses one that is cut short, which decoders would finish in grey.
QImage decodeImage(std::string_view contents);

} // namespace kernelscope
