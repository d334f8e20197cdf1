#include "kernels/loader/blas_kernel.hpp"

#include "kernels/api/error.hpp"
#include "kernels/loader/instruction_sets.hpp"

#include <fmt/core.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>

namespace splitpoint::kernels {
namespace {

enum class VectorLevel { older, avx2, avx512 };

VectorLevel level_of_cpu(std::span<const std::string> sets) {
    const auto has = [sets](std::string_view name) { return std::ranges::count(sets, name) > 0; };
    // Xeon Phi has AVX-512F, but not the VL forms that the SkylakeX kernel uses.
    if (has("AVX-512VL")) {
        return VectorLevel::avx512;
    }
    return has("AVX2") && has("FMA") ? VectorLevel::avx2 : VectorLevel::older;
}

VectorLevel level_of_kernel(std::string_view kernel) {
    const auto is = [name = std::string(kernel)](const char* other) {
        return strcasecmp(name.c_str(), other) == 0;
    };
    if (is("SkylakeX") || is("Cooperlake") || is("SapphireRapids")) {
        return VectorLevel::avx512;
    }
    return is("Haswell") || is("Zen") ? VectorLevel::avx2 : VectorLevel::older;
}

bool is_amd() {
#ifdef __x86_64__
    return __builtin_cpu_is("amd");
#else
    return false;
#endif
}

/// For OpenBLAS's OpenMP build: as many threads as we ask for, on the cores that we choose.
void configure_openmp(ScopedEnvironment& environment) {
    const std::string hardware_threads = std::to_string(sysconf(_SC_NPROCESSORS_ONLN));
    environment.set("OMP_NUM_THREADS", hardware_threads);
    environment.set("OMP_THREAD_LIMIT", hardware_threads);
    environment.set("OMP_DYNAMIC", "false");
    environment.set("OMP_MAX_ACTIVE_LEVELS", "1");
    environment.set("OMP_PROC_BIND", "false");
    // Idle threads spin about as briefly as OpenBLAS's own: in GCC's OpenMP, and in LLVM's.
    environment.set("GOMP_SPINCOUNT", "30000");
    environment.set("KMP_BLOCKTIME", "1");
    // LLVM's would otherwise bind each new thread by itself.
    environment.set("KMP_AFFINITY", "disabled");
}

} // namespace

std::string best_blas_kernel(std::span<const std::string> instruction_sets, bool amd) {
    switch (level_of_cpu(instruction_sets)) {
    case VectorLevel::avx512:
        return "SkylakeX"; // Its successors have the same f32 and f64 GEMM.
    case VectorLevel::avx2:
        return amd ? "Zen" : "Haswell";
    default:
        return {};
    }
}

bool is_slow_blas_kernel(std::string_view kernel, std::span<const std::string> instruction_sets) {
    return level_of_kernel(kernel) < level_of_cpu(instruction_sets);
}

bool is_illegal_blas_kernel(std::string_view kernel, std::span<const std::string> instruction_sets) {
    return level_of_kernel(kernel) > level_of_cpu(instruction_sets);
}

std::string requested_blas_kernel() {
    const char* value = std::getenv("OPENBLAS_CORETYPE");
    return value == nullptr ? "" : value;
}

std::string blas_kernel_to_set() {
    const auto sets = instruction_sets();
    const std::string requested = requested_blas_kernel();
    if (is_illegal_blas_kernel(requested, sets)) {
        throw DeviceError(
            fmt::format("OPENBLAS_CORETYPE={} needs instructions that this CPU lacks; unset it", requested));
    }
    return requested.empty() ? best_blas_kernel(sets, is_amd()) : "";
}

void configure_openblas(ScopedEnvironment& environment) {
    if (const std::string kernel = blas_kernel_to_set(); !kernel.empty()) {
        environment.set("OPENBLAS_CORETYPE", kernel);
    }
    // No thread starts before Processor::set_threads says how many, and on which cores.
    environment.set("OPENBLAS_NUM_THREADS", "1");
    // Idle threads spin for 2^22 cycles, not the default 2^28, which would slow the next point's transfers.
    environment.set("OPENBLAS_THREAD_TIMEOUT", "22");
    configure_openmp(environment);
}

} // namespace splitpoint::kernels
