#include "kernels/cuda/dense/solver_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <filesystem>

namespace splitpoint::kernels::cuda::dense {
namespace {

struct SolverLibrary {
    void* handle;
    std::string failure;
};

/// Where the loaded cuBLAS is. Its cuSOLVER is beside it or, in pip's packages before CUDA 13, in a sister
/// folder.
std::filesystem::path cublas_folder() {
    Dl_info found{};
    const bool known = dladdr(reinterpret_cast<void*>(&cublasGetProperty), &found) != 0;
    return known ? std::filesystem::path(found.dli_fname).parent_path() : "/";
}

/// It stays loaded for the life of the process, like cuBLAS.
const SolverLibrary& solver_library() {
    static const SolverLibrary library = [] {
        // CUDA 11 and 12 both have cuSOLVER 11.
        const std::filesystem::path name =
            fmt::format("libcusolver.so.{}", std::max(11, CUDART_VERSION / 1000 - 1));
        const std::filesystem::path beside = cublas_folder();
        std::filesystem::path file = name;
        for (const auto& folder : {beside / "../../cusolver/lib", beside}) {
            if (std::error_code error; exists(folder / name, error)) {
                file = folder / name;
            }
        }
        void* const handle = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
        return SolverLibrary{handle, handle == nullptr ? dlerror() : ""};
    }();
    return library;
}

} // namespace

std::string solver_obstacle() {
    const SolverLibrary& library = solver_library();
    return library.handle == nullptr ? "cuSOLVER could not be loaded (" + library.failure +
                                           "); install it in the same way as cuBLAS"
                                     : "";
}

void* solver_symbol(const char* name) {
    void* const library = solver_library().handle;
    return library == nullptr ? nullptr : dlsym(library, name);
}

} // namespace splitpoint::kernels::cuda::dense
