#pragma once

#include "kernels/cuda/dense/solver_api.hpp"
#include "kernels/cuda/handles.hpp"

/// cuSOLVER is loaded on first use, so that everything else works without it.
namespace splitpoint::kernels::cuda::dense {

/// Why it cannot be loaded. Empty if it can.
std::string solver_obstacle();

/// Null if there is no such function.
void* solver_symbol(const char* name);

/// The function, as something that throws DeviceError when it fails or is missing.
template <class Function>
auto cusolver(const char* name) {
    return [name](auto... arguments) {
        auto* const function = reinterpret_cast<Function*>(solver_symbol(name));
        if (function == nullptr) {
            throw DeviceError(std::string(name) + " is not installed");
        }
        if (const cusolverStatus_t status = function(arguments...); status != CUSOLVER_STATUS_SUCCESS) {
            static_cast<void>(cudaGetLastError());
            throw DeviceError(std::string(name) + ": cuSOLVER status " + std::to_string(status));
        }
    };
}

#define SPLITPOINT_SOLVER(function) cusolver<decltype(cusolverDn##function)>("cusolverDn" #function)

} // namespace splitpoint::kernels::cuda::dense
