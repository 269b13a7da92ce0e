#include "core/picture/colour_map.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

namespace kernelscope {
namespace {

/// A colour in polar Oklab, where equal steps look equal. The hue is in degrees.
struct Stop {
    double lightness;
    double chroma;
    double hue;
};

int encodeSrgb(double linear) {
    const double light = std::clamp(linear, 0.0, 1.0);
    const double encoded =
        light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
    return static_cast<int>(std::lround(encoded * 255));
}

QRgb toRgb(const Stop& stop) {
    const double angle = stop.hue * std::numbers::pi / 180;
    const double a = stop.chroma * std::cos(angle);
    const double b = stop.chroma * std::sin(angle);
    const double l = std::pow(stop.lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
    const double m = std::pow(stop.lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
    const double s = std::pow(stop.lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
    return qRgb(encodeSrgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                encodeSrgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                encodeSrgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s));
}

ColourTable tableThrough(const std::vector<Stop>& stops) {
    ColourTable table{};
    for (size_t i = 0; i < table.size(); ++i) {
        const double place = static_cast<double>(i * (stops.size() - 1)) / (table.size() - 1);
        const size_t before = std::min(static_cast<size_t>(place), stops.size() - 2);
        const double part = place - static_cast<double>(before);
        const Stop& from = stops[before];
        const Stop& to = stops[before + 1];
        // Grey has no hue of its own to turn from.
        const double hue =
            std::lerp(from.chroma > 0 ? from.hue : to.hue, to.chroma > 0 ? to.hue : from.hue, part);
        table[i] = toRgb({std::lerp(from.lightness, to.lightness, part),
                          std::lerp(from.chroma, to.chroma, part), hue});
    }
    return table;
}

} // namespace

std::string_view toString(ColourMap map) {
    constexpr std::array<std::string_view, colourMaps.size()> names{"Lagoon", "Ember", "Grey",
                                                                    "Blue–red"};
    return names[static_cast<size_t>(map)];
}

const ColourTable& colourTable(ColourMap map) {
    static const std::array<ColourTable, colourMaps.size()> tables{
        tableThrough({{0.28, 0.12, 305},
                      {0.44, 0.10, 266},
                      {0.60, 0.09, 200},
                      {0.76, 0.16, 148},
                      {0.92, 0.18, 103}}),
        tableThrough({{0.12, 0.03, -70},
                      {0.33, 0.14, -40},
                      {0.54, 0.18, 15},
                      {0.75, 0.16, 60},
                      {0.96, 0.09, 100}}),
        tableThrough({{0.1, 0, 0}, {1, 0, 0}}),
        tableThrough({{0.44, 0.15, 260},
                      {0.69, 0.11, 245},
                      {0.94, 0, 0},
                      {0.69, 0.14, 40},
                      {0.44, 0.16, 25}})};
    return tables[static_cast<size_t>(map)];
}

} // namespace kernelscope
