#include "kernels/opencl/pcie_link.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <limits>

namespace splitpoint::kernels::opencl {

std::string pcie_link(const std::filesystem::path& device_folder) {
    constexpr unsigned unknown = std::numeric_limits<unsigned>::max();
    unsigned slowest = unknown;
    unsigned narrowest = unknown;
    std::error_code error;
    for (auto folder = canonical(device_folder, error); folder.has_relative_path();
         folder = folder.parent_path()) {
        // The top speed, as an idle card slows its link down. Whole GT/s tell the generations apart.
        unsigned speed = 0;
        unsigned width = 0;
        std::ifstream(folder / "max_link_speed") >> speed;
        std::ifstream(folder / "current_link_width") >> width;
        if (speed > 0 && width > 0) {
            slowest = std::min(slowest, speed);
            narrowest = std::min(narrowest, width);
        }
    }
    if (slowest == unknown) {
        return {};
    }
    // 2.5, 5, 8, 16, 32 and 64 GT/s are generations 1 to 6.
    return fmt::format("PCIe {}.0 x{}", std::bit_width(slowest) - 1, narrowest);
}

} // namespace splitpoint::kernels::opencl
