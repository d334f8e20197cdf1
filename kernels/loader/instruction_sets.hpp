#pragma once

#include <string>
#include <vector>

namespace splitpoint::kernels {

/// The vector extensions that both the CPU and the operating system support, oldest first: "AVX2",
/// "AVX-512F".
std::vector<std::string> instruction_sets();

} // namespace splitpoint::kernels
