#include "kernels/cpu/probes/kit.hpp"

#include "kernels/api/probes.hpp"
#include "kernels/cpu/probes/design.hpp"
#include "kernels/cpu/probes/tiles.hpp"
#include "kernels/cpu/probes/vectors.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>

namespace splitpoint::kernels::cpu::probes {
namespace {

/// Two instructions of one cycle each in a step. Both have two registers, as CPUs add constants for free.
void step_registers(const std::uint32_t* input, std::uint32_t* output, std::int64_t rounds) {
    std::uint32_t x = input[0];
    std::uint32_t y = input[1];
    for (; rounds > 0; --rounds) {
#pragma GCC unroll 32
        for (int step = 0; step < probing::steps_per_round; ++step) {
            x += y;
            y ^= x;
            asm volatile("" : "+r"(x), "+r"(y));
        }
    }
    output[0] = x;
    output[1] = y;
}

std::uint32_t chase_offsets(const ProbeCall& call, const std::byte* input) {
    std::uint32_t offset = call.start;
#pragma GCC unroll 4
    for (std::int64_t left = call.rounds * probing::steps_per_round; left > 0; --left) {
        offset = *reinterpret_cast<const std::uint32_t*>(input + offset);
    }
    return offset;
}

std::uint32_t take_branches(const ProbeCall& call, const std::byte* input) {
    std::uint32_t sum = 0;
    const std::int64_t count = call.input_bytes;
    for (std::int64_t round = call.rounds; round > 0; --round) {
        for (std::int64_t index = 0; index < count; ++index) {
            if (input[index] != std::byte{0}) {
                sum += static_cast<std::uint32_t>(index);
                // Keeps the branch from becoming a conditional move.
                asm volatile("" : "+r"(sum));
            }
        }
    }
    return sum;
}

std::vector<ProbeVariant> on_vectors(std::int64_t element_bytes) {
    const VectorUnit unit = vector_unit(element_bytes);
    return {{unit.name, unit.state_bytes}};
}

class CpuProbes final : public ProcessorProbes {
public:
    std::vector<ProbeVariant> variants(ProbeKernel kernel) override {
        switch (kernel) {
        case ProbeKernel::fma_f64:
            return on_vectors(8);
        case ProbeKernel::fma_f32:
        case ProbeKernel::mad_i32:
            return on_vectors(4);
        case ProbeKernel::add_i8:
            return on_vectors(1);
        case ProbeKernel::read:
            return {{vector_unit(4).name, 4}};
        case ProbeKernel::copy:
            return {{"streaming stores"}};
        case ProbeKernel::driver_copy:
            return {{"memcpy"}};
        case ProbeKernel::chase:
        case ProbeKernel::branch:
            return {{"", 4}};
        case ProbeKernel::register_chain:
            return {{"", 8}};
        default:
            return tile_variants(kernel);
        }
    }

    ProbeTheory theory() override {
        // A core's AMX unit does 512 multiply-adds of bf16 in a cycle, and twice as many of int8.
        ProbeTheory theory{{{ProbeKernel::matrix_bf16, 1024}, {ProbeKernel::matrix_i8, 2048}}};
        const int vector_bytes = static_cast<int>(vector_unit(8).vector_bytes);
        if (const double bytes = multiply_add_bytes(this_core_model(), vector_bytes); bytes > 0) {
            theory.operations_per_cycle[ProbeKernel::fma_f64] = 2 * bytes / 8;
            theory.operations_per_cycle[ProbeKernel::fma_f32] = 2 * bytes / 4;
        }
        return theory;
    }

    void run(const ProbeCall& call, const std::byte* input, std::byte* output) const override {
        auto* const words = reinterpret_cast<std::uint32_t*>(output);
        switch (call.kernel) {
        case ProbeKernel::matrix_bf16:
        case ProbeKernel::matrix_i8:
            run_on_tiles(call, input, output);
            break;
        case ProbeKernel::driver_copy:
            for (std::int64_t round = 0; round < call.rounds; ++round) {
                std::memcpy(output, input, call.input_bytes);
                asm volatile("" ::: "memory");
            }
            break;
        case ProbeKernel::chase:
            *words = chase_offsets(call, input);
            break;
        case ProbeKernel::register_chain:
            step_registers(reinterpret_cast<const std::uint32_t*>(input), words, call.rounds);
            break;
        case ProbeKernel::branch:
            *words += take_branches(call, input);
            break;
        default:
            run_on_vectors(call, input, output);
        }
    }

    /// Counts cycles with a chain of instructions, which works in virtual machines too.
    std::optional<double> clock_mhz() const override {
#if defined(__x86_64__) || defined(__aarch64__)
        using Clock = std::chrono::steady_clock;
        constexpr std::int64_t rounds = 1500;
        std::array<std::uint32_t, 2> state{1, 2};
        std::chrono::duration<double, std::micro> least = std::chrono::hours(1);
        for (int attempt = 0; attempt < 3; ++attempt) {
            const Clock::time_point start = Clock::now();
            step_registers(state.data(), state.data(), rounds);
            least = std::min<decltype(least)>(least, Clock::now() - start);
        }
        if (least.count() > 0) {
            return 2.0 * rounds * probing::steps_per_round / least.count();
        }
#endif
        return std::nullopt;
    }
};

} // namespace

std::shared_ptr<ProcessorProbes> make_kit(Processor& /*processor*/) {
    return std::make_shared<CpuProbes>();
}

} // namespace splitpoint::kernels::cpu::probes
