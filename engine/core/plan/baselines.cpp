#include "engine/core/plan/baselines.hpp"

#include <algorithm>
#include <array>

namespace splitpoint {

const Baseline* find_baseline(Strategy strategy) {
    constexpr auto accelerator = [](std::string_view id) { return !is_cpu(id); };
    constexpr auto cuda = [](std::string_view id) { return device_kind(id) == DeviceKind::cuda; };
    static const std::array<Baseline, 7> known{{
        {Strategy::plain, "copy-compute-copy", "an accelerator", accelerator},
        {Strategy::cublasxt, "cuBLASXt", "a CUDA device", cuda},
        {Strategy::cublas, "cuBLAS", "a CUDA device", cuda},
        {Strategy::cublas_emulated, "cuBLAS's emulation", "a CUDA device", cuda},
        {Strategy::cusolver, "cuSOLVER", "a CUDA device", cuda},
        {Strategy::openblas, "OpenBLAS", "the CPU", is_cpu},
        {Strategy::lapack, "LAPACK", "the CPU", is_cpu},
    }};
    const auto* const found = std::ranges::find(known, strategy, &Baseline::strategy);
    return found == known.end() ? nullptr : found;
}

} // namespace splitpoint
