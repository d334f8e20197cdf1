#pragma once

#include <filesystem>
#include <string>

namespace splitpoint::kernels::opencl {

/// "PCIe 4.0 x16" for a device's folder in sysfs: the narrowest link on its way to the CPU. Empty if unknown.
std::string pcie_link(const std::filesystem::path& device_folder);

} // namespace splitpoint::kernels::opencl
