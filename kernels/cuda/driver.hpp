#pragma once

#include "kernels/cuda/handles.hpp"

#include <cuda.h>

#if CUDA_VERSION >= 12050

/// The driver's functions are looked up, as the module must load where there is no driver.
#define SPLITPOINT_DRIVER(function, ...) call_driver<decltype(function)>(#function, __VA_ARGS__)

namespace splitpoint::kernels::cuda {

inline constexpr int driver_interface = 12050;

template <class Function>
Function* driver_function(const char* name) {
    void* address = nullptr;
    const cudaError_t status =
        cudaGetDriverEntryPointByVersion(name, &address, driver_interface, cudaEnableDefault, nullptr);
    if (status != cudaSuccess || address == nullptr) {
        static_cast<void>(cudaGetLastError());
        throw DeviceError("this needs an NVIDIA driver for CUDA 12.5 or later");
    }
    return reinterpret_cast<Function*>(address);
}

template <class Function>
void call_driver(const char* name, auto... arguments) {
    if (const CUresult status = driver_function<Function>(name)(arguments...); status != CUDA_SUCCESS) {
        const char* text = nullptr;
        const bool known =
            driver_function<decltype(cuGetErrorString)>("cuGetErrorString")(status, &text) == CUDA_SUCCESS;
        throw DeviceError(std::string(name) + ": " + (known ? text : "unknown error"));
    }
}

} // namespace splitpoint::kernels::cuda

#endif
