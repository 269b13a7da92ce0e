#pragma once

#include <QRgb>

#include <array>
#include <string_view>

namespace kernelscope {

enum class ColourMap {
    Lagoon,    ///< Sequential: violet, teal, yellow.
    Ember,     ///< Sequential: black, red, pale yellow.
    Grey,      ///< Sequential.
    Diverging, ///< Blue below zero, red above.
};

inline constexpr std::array colourMaps{ColourMap::Lagoon, ColourMap::Ember, ColourMap::Grey,
                                       ColourMap::Diverging};

/// No map holds these.
constexpr QRgb nanColour = 0xFFFF1E1E;
constexpr QRgb infinityColour = 0xFF00F0FF;

/// For a menu: "Lagoon".
std::string_view toString(ColourMap map);

/// From the low end to the high, in even steps of perceived lightness.
using ColourTable = std::array<QRgb, 256>;
const ColourTable& colourTable(ColourMap map);

} // namespace kernelscope
