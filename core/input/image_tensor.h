#pragma once

#include "core/input/preprocessing.h"
#include "core/tensor/tensor.h"

class QImage;

namespace kernelscope {

/// Where an image's axes lie in an input. A size may be Shape::anySize.
struct ImageLayout {
    /// Absent if the input has no batch axis.
    std::optional<int64_t> batch;
    int64_t height = Shape::anySize;
    int64_t width = Shape::anySize;
    /// 1, 3 or 4.
    int64_t channels = 3;
    enum class Channels { Last, First, None } channelAxis = Channels::Last;

    Shape shape() const;
};

/// Empty if no image fits the shape.
std::optional<ImageLayout> imageLayoutOf(const DeclaredShape& shape);

/// For an image from decodeImage().
Tensor imageToTensor(const QImage& image, ImageLayout layout, DType dtype,
                     const Preprocessing& preprocessing);

/// "0…1", "−1…1 · BGR".
std::string describe(const Preprocessing& preprocessing, DType dtype);

} // namespace kernelscope
