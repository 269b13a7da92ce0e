#pragma once

#include <string>
#include <vector>

/// Small text GraphDefs for the debugger's tests. Each has the float input `x` [1, 4].
namespace kernelscope::testing {

std::string textNode(const std::string& name, const std::string& op,
                     const std::vector<std::string>& inputs, const std::string& attributes = {});
std::string textInput(const std::string& name, const std::vector<int>& shape);
std::string textScalar(const std::string& name, double value);

/// x → shifted = x − 2 → relu → log → y = log · 2. Noise in 0…1 makes relu all zeros.
std::string logOfZeroModel();
/// x → sum = AddN of `count` copies → y = Identity.
std::string sumModel(int count);
/// A While node, `loop`, whose function `body` counts with `next` and doubles x with `twice`,
/// three times; then y.
std::string whileModel();
/// A Switch whose true side is `taken` and false side `skipped`, then `merge` and y.
std::string branchModel();
/// x → Neg → Neg…, named n0, n1 and so on.
std::string chainModel(int length);

} // namespace kernelscope::testing
