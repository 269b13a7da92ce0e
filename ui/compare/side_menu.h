#pragma once

class QMenu;

namespace kernelscope {

class Comparer;
enum class SideId;

/// Replaces the menu's items with all that can be chosen for a side.
void fillSideMenu(QMenu& menu, Comparer& comparer, SideId side);

} // namespace kernelscope
