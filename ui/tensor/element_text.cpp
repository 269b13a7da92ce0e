#include "ui/tensor/element_text.h"

#include "ui/theme/format.h"

#include <QStringList>

namespace kernelscope {

QString coordinatesText(const Shape& shape, int64_t index) {
    return shape.rank() == 0 ? QString() : toQString(toString(Shape(shape.coordinatesOf(index))));
}

QString elementText(const Tensor& tensor, int64_t index, int digits) {
    if (isFloat(tensor.dtype())) {
        return formatNumber(tensor.number(index), digits);
    }
    if (tensor.dtype() != DType::String) {
        return toQString(tensor.text(index));
    }
    constexpr size_t longest = 400;
    const std::string_view text = tensor.values<std::string>()[index];
    return toQString(text.substr(0, longest)) + (text.size() > longest ? "…" : "");
}

QString previewText(const Tensor& tensor) {
    if (tensor.shape().rank() == 0) {
        return elementText(tensor, 0, 7);
    }
    constexpr int64_t most = 8;
    QStringList parts;
    for (int64_t index = 0; index < std::min(tensor.count(), most); ++index) {
        parts << elementText(tensor, index, tensor.count() == 1 ? 7 : 4);
    }
    if (tensor.count() > most) {
        parts << "…";
    }
    return '[' + parts.join(", ") + ']';
}

} // namespace kernelscope
