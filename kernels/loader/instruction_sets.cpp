#include "kernels/loader/instruction_sets.hpp"

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

namespace splitpoint::kernels {

std::vector<std::string> instruction_sets() {
    std::vector<std::string> sets;
    [[maybe_unused]] const auto add = [&sets](const char* name, bool present) {
        if (present) {
            sets.emplace_back(name);
        }
    };
#if defined(__x86_64__)
    add("SSE4.2", __builtin_cpu_supports("sse4.2"));
    add("AVX", __builtin_cpu_supports("avx"));
    add("FMA", __builtin_cpu_supports("fma"));
    add("AVX2", __builtin_cpu_supports("avx2"));
    add("AVX-512F", __builtin_cpu_supports("avx512f"));
    add("AVX-512VL", __builtin_cpu_supports("avx512vl"));
    add("AVX-512VNNI", __builtin_cpu_supports("avx512vnni"));
    add("AVX-512BF16", __builtin_cpu_supports("avx512bf16"));
#elif defined(__aarch64__)
    add("NEON", (getauxval(AT_HWCAP) & HWCAP_ASIMD) != 0);
    add("SVE", (getauxval(AT_HWCAP) & HWCAP_SVE) != 0);
    add("SVE2", (getauxval(AT_HWCAP2) & HWCAP2_SVE2) != 0);
#endif
    return sets;
}

} // namespace splitpoint::kernels
