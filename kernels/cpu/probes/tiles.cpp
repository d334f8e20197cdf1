#include "kernels/cpu/probes/tiles.hpp"

#include "kernels/api/error.hpp"

#ifdef __x86_64__
#include <cpuid.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#endif

namespace splitpoint::kernels::cpu::probes {

#ifdef __x86_64__
namespace {

/// A tile register has 16 rows of 16 words. Four of them hold the sums, two A and two B.
constexpr std::int64_t tile_side = 16;
constexpr std::int64_t tile_words = tile_side * tile_side;

struct alignas(64) TileLayout {
    std::uint8_t palette = 1;
    std::array<std::uint8_t, 15> reserved{};
    std::array<std::uint16_t, 16> row_bytes{64, 64, 64, 64, 64, 64, 64, 64};
    std::array<std::uint8_t, 16> rows{16, 16, 16, 16, 16, 16, 16, 16};
};

// GCC 12's intrinsics do not tell the optimiser which memory they touch, so these are written out.
template <int tile>
void load_tile(const std::uint32_t* words) {
    asm volatile("tileloadd (%0,%1,1), %%tmm%c2" ::"r"(words), "r"(4 * tile_side), "i"(tile) : "memory");
}

template <int tile>
void store_sums(std::uint32_t* sums) {
    std::uint32_t* corner = sums + tile / 2 * (2 * tile_words) + tile % 2 * tile_side;
    asm volatile("tilestored %%tmm%c2, (%0,%1,1)" ::"r"(corner), "r"(8 * tile_side), "i"(tile) : "memory");
}

bool tiles_allowed(ProbeKernel kernel) {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    const unsigned needed = 1U << 24 | 1U << (kernel == ProbeKernel::matrix_bf16 ? 22 : 25);
    constexpr long request_permission = 0x1023;
    constexpr long tile_data = 18;
    return __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) != 0 && (edx & needed) == needed &&
           syscall(SYS_arch_prctl, request_permission, tile_data) == 0;
}

} // namespace

std::vector<ProbeVariant> tile_variants(ProbeKernel kernel) {
    if ((kernel != ProbeKernel::matrix_bf16 && kernel != ProbeKernel::matrix_i8) || !tiles_allowed(kernel)) {
        return {};
    }
    return {{"AMX", 4 * tile_words * 4, 32, 32, kernel == ProbeKernel::matrix_bf16 ? 32 : 64}};
}

void run_on_tiles(const ProbeCall& call, const std::byte* input, std::byte* output) {
    const auto* const a = reinterpret_cast<const std::uint32_t*>(input);
    // The instructions want B transposed, word by word.
    alignas(64) std::array<std::uint32_t, 2 * tile_words> b{};
    for (std::int64_t column = 0; column < 2 * tile_side; ++column) {
        for (std::int64_t word = 0; word < tile_side; ++word) {
            b[column / tile_side * tile_words + word * tile_side + column % tile_side] =
                a[2 * tile_words + column * tile_side + word];
        }
    }
    // Loading a layout also zeroes every tile.
    static constexpr TileLayout layout;
    asm volatile("ldtilecfg %0" ::"m"(layout));
    load_tile<4>(a);
    load_tile<5>(a + tile_words);
    load_tile<6>(b.data());
    load_tile<7>(b.data() + tile_words);
    const bool floating = call.kernel == ProbeKernel::matrix_bf16;
    for (std::int64_t left = call.rounds * probing::steps_per_round; left > 0; --left) {
        if (floating) {
            asm volatile("tdpbf16ps %tmm6, %tmm4, %tmm0; tdpbf16ps %tmm7, %tmm4, %tmm1;"
                         "tdpbf16ps %tmm6, %tmm5, %tmm2; tdpbf16ps %tmm7, %tmm5, %tmm3");
        } else {
            asm volatile("tdpbssd %tmm6, %tmm4, %tmm0; tdpbssd %tmm7, %tmm4, %tmm1;"
                         "tdpbssd %tmm6, %tmm5, %tmm2; tdpbssd %tmm7, %tmm5, %tmm3");
        }
    }
    auto* const sums = reinterpret_cast<std::uint32_t*>(output);
    store_sums<0>(sums);
    store_sums<1>(sums);
    store_sums<2>(sums);
    store_sums<3>(sums);
    asm volatile("tilerelease");
}

#else

std::vector<ProbeVariant> tile_variants(ProbeKernel /*kernel*/) {
    return {};
}

void run_on_tiles(const ProbeCall& /*call*/, const std::byte* /*input*/, std::byte* /*output*/) {
    throw DeviceError("this CPU has no such kernel");
}

#endif

} // namespace splitpoint::kernels::cpu::probes
