#include "core/input/preprocessing.h"

#include "core/support/error.h"

namespace kernelscope {

std::string_view toString(Fit fit) {
    switch (fit) {
    case Fit::Crop:
        return "crop";
    case Fit::Pad:
        return "pad";
    default:
        return "stretch";
    }
}

Fit fitNamed(std::string_view name) {
    for (const Fit fit : {Fit::Stretch, Fit::Crop, Fit::Pad}) {
        if (toString(fit) == name) {
            return fit;
        }
    }
    refuse("'{}' is not a way to fit an image; use stretch, crop or pad", name);
}

} // namespace kernelscope
