#include "kernels/loader/backends.hpp"

#include "kernels/api/device_id.hpp"
#include "kernels/api/slices.hpp"
#include "kernels/loader/blas_kernel.hpp"
#include "kernels/loader/cuda_folders.hpp"
#include "kernels/loader/open_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace splitpoint::kernels {
namespace {

struct Module {
    std::string_view name;
    std::string_view title;
    std::string_view remedy; ///< For a library that the module needs and the system lacks.
    void (*set_up)(ScopedEnvironment&) = nullptr;
    FolderSource more_folders = nullptr; ///< Where else its libraries may be.
};

constexpr std::array modules{
    Module{"cpu", "OpenBLAS", "install OpenBLAS", configure_openblas},
    Module{"cuda", "CUDA",
           "install that version of cuBLAS with pip, conda or the CUDA Toolkit, or add its folder to "
           "LD_LIBRARY_PATH",
           nullptr, cuda_library_folders},
    Module{"opencl", "OpenCL", "install CLBlast and an OpenCL loader"},
};

const Module* find_module(std::string_view name) {
    const auto* found = std::ranges::find(modules, name, &Module::name);
    return found == modules.end() ? nullptr : found;
}

Backend& load(const Module& module, const std::filesystem::path& folder) {
    const auto file = folder / fmt::format("splitpoint-{}.so", module.name);
    if (std::error_code error; !exists(file, error)) {
        throw DeviceError(fmt::format("this copy of Splitpoint was built without {}", module.title));
    }
    ScopedEnvironment environment;
    // A module that is loaded has read its variables, and other threads may be reading theirs.
    if (module.set_up != nullptr && dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr) {
        module.set_up(environment);
    }
    const auto [handle, failure] = open_library(file, module.more_folders);
    if (handle == nullptr) {
        throw DeviceError(fmt::format("the {} libraries were not found or could not be loaded ({}); {}",
                                      module.title, failure, module.remedy));
    }
    const auto* entry = static_cast<const BackendEntry*>(dlsym(handle, "splitpoint_backend"));
    if (entry == nullptr || entry->interface_version != backend_interface_version) {
        throw DeviceError(fmt::format(
            "{} does not belong to this version of Splitpoint; build or install it again", file.string()));
    }
    return entry->instance();
}

} // namespace

Backends::Backends() : Backends(std::filesystem::read_symlink("/proc/self/exe").parent_path()) {}

Backends::Backends(const std::filesystem::path& folder) : folder_(absolute(folder)) {}

std::vector<std::string> Backends::names() const {
    std::vector<std::string> result(modules.size());
    std::ranges::transform(modules, result.begin(), &Module::name);
    return result;
}

Backend& Backends::get(std::string_view name) {
    if (const auto found = loaded_.find(name); found != loaded_.end()) {
        return *found->second;
    }
    const Module* module = find_module(name);
    if (module == nullptr) {
        throw DeviceError(fmt::format("there is no back end named '{}'", name));
    }
    Backend& backend = load(*module, folder_);
    loaded_.emplace(name, &backend);
    return backend;
}

std::vector<DeviceInfo> Backends::devices(std::string_view name) {
    return get(name).devices();
}

Device Backends::open(std::string_view id) {
    return std::move(open_together({std::string(id)}).front());
}

std::vector<Device> Backends::open_together(const std::vector<std::string>& ids) {
    std::vector<Device> opened(ids.size());
    for (std::size_t first = 0; first < ids.size(); ++first) {
        if (!opened[first].info.id.empty()) {
            continue;
        }
        const auto [index, whole] = find(whole_device_of(ids[first]));
        Backend& backend = get(backend_of(whole.id));
        if (!is_slice(ids[first])) {
            opened[first] = backend.open(index);
            continue;
        }
        std::vector<std::size_t> places;
        std::vector<int> sizes;
        for (std::size_t place = first; place < ids.size(); ++place) {
            if (is_slice(ids[place]) && whole_device_of(ids[place]) == whole.id) {
                places.push_back(place);
                sizes.push_back(slice_size_of(ids[place]));
            }
        }
        check_slices(whole, sizes);
        auto slices = backend.open_slices(index, sizes);
        for (std::size_t slice = 0; slice < places.size(); ++slice) {
            opened[places[slice]] = std::move(slices.at(slice));
        }
    }
    return opened;
}

std::pair<std::size_t, DeviceInfo> Backends::find(std::string_view id) {
    std::vector<DeviceInfo> candidates;
    if (find_module(backend_of(id)) != nullptr) {
        try {
            candidates = devices(backend_of(id));
        } catch (const DeviceError& error) {
            throw DeviceError(fmt::format("{} cannot be used: {}", id, error.what()));
        }
    }
    const auto found = std::ranges::find(candidates, id, &DeviceInfo::id);
    if (found == candidates.end()) {
        throw DeviceError(fmt::format("there is no device '{}'; this machine has {}", id, device_list()));
    }
    if (!found->unusable.empty()) {
        throw DeviceError(fmt::format("{} cannot be used: {}", id, found->unusable));
    }
    return {found - candidates.begin(), *found};
}

std::string Backends::device_list() {
    std::string list;
    for (const Module& module : modules) {
        try {
            for (const DeviceInfo& device : devices(module.name)) {
                if (device.unusable.empty()) {
                    list += (list.empty() ? "" : ", ") + device.id;
                }
            }
        } catch (const DeviceError&) {
            continue; // An unusable back end has no devices to offer.
        }
    }
    return list.empty() ? "none" : list;
}

} // namespace splitpoint::kernels
