#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// How an image is brought to a size that the model fixes.
enum class Fit {
    Stretch, ///< All of it, distorted.
    Crop,    ///< Its middle, filling the input.
    Pad,     ///< All of it, centred on black.
};

/// "stretch", "crop", "pad".
std::string_view toString(Fit fit);
/// Refuses any other name.
Fit fitNamed(std::string_view name);

/// How an image's pixels become numbers: (value in `range` − mean) / std. Arrays are left alone.
struct Preprocessing {
    struct Range {
        double low = 0;
        double high = 1;

        bool operator==(const Range&) const = default;
    };

    /// What black and white become. By default 0…1 for floats, and 0…255 for integers.
    std::optional<Range> range;
    /// Empty, one number, or one for each channel in the order in which the model gets them.
    std::vector<double> mean;
    std::vector<double> std;
    bool bgr = false;
    Fit fit = Fit::Stretch;

    bool operator==(const Preprocessing&) const = default;
};

} // namespace kernelscope
