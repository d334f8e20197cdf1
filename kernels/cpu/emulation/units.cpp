#include "kernels/cpu/emulation/units.hpp"

#include "kernels/api/error.hpp"
#include "kernels/cpu/emulation/onednn.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace splitpoint::kernels::cpu::emulation {
namespace {

constexpr const char* plain_vectors = "plain vectors";

/// Of one of oneDNN's implementations. The later AVX-512 sets include VNNI without naming it.
std::string units_of(const std::string& implementation) {
    const auto names = [&](const char* part) { return implementation.find(part) != std::string::npos; };
    if (!implementation.starts_with("brg")) {
        return plain_vectors;
    }
    if (names("amx")) {
        return "AMX";
    }
    return names("vnni") || names("bf16") || names("fp16") || names("avx10") ? "VNNI" : plain_vectors;
}

std::string best_units() {
#ifdef __x86_64__
    unsigned eax = 0;
    unsigned ebx = 0;
    unsigned ecx = 0;
    unsigned edx = 0;
    // clang 14's __builtin_cpu_supports knows neither AMX nor AVX-VNNI.
    if (__get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (edx >> 25 & 1) != 0) {
        return "AMX";
    }
    if (__builtin_cpu_supports("avx512vnni") ||
        (__get_cpuid_count(7, 1, &eax, &ebx, &ecx, &edx) != 0 && (eax & bit_AVXVNNI) != 0)) {
        return "VNNI";
    }
#endif
    return {};
}

} // namespace

ChosenUnits choose_units(const std::string& best) {
    if (best.empty()) {
        return {false, {plain_vectors}};
    }
    const std::string unused =
        "Emulation leaves this CPU's " + best + " unused, and is slower than it could be: ";
    try {
        OneDnn library;
        const std::string version = OneDnn::version();
        const std::string units = units_of(library.implementation());
        const std::string no_code = unused + version +
                                    " does not use it here. A later version may, unless ONEDNN_MAX_CPU_ISA "
                                    "or the operating system forbids it.";
        if (units == plain_vectors) {
            return {false, {plain_vectors, no_code}};
        }
        if (!library.is_exact()) {
            return {false,
                    {plain_vectors,
                     unused + "the products of " + version + " are not exact. Install another version."}};
        }
        return {true, {units + " (" + version + ")", units == best ? "" : no_code}};
    } catch (const DeviceError& error) {
        return {false,
                {plain_vectors, unused + "oneDNN cannot be used (" + error.what() +
                                    "). Install it; on Debian, libdnnl-dev brings it."}};
    }
}

const ChosenUnits& own_units() {
    static const ChosenUnits units = choose_units(best_units());
    return units;
}

} // namespace splitpoint::kernels::cpu::emulation
