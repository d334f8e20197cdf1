#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// CUDA sources include this file, so it keeps to C++17.
namespace splitpoint::kernels {

class Buffer;

/// Each kernel reads an input and writes an output that depends on all of its work, so that the caller can
/// check it. A word is 32 unsigned bits. Where steps are named, a round has probing::steps_per_round of them.
enum class ProbeKernel {
    fma_f64, ///< Steps each element by x = x * x + probing::addend, fused or not.
    fma_f32,
    mad_i32, ///< Steps each word by x = x * probing::multiplier + probing::increment.
    add_i8,  ///< Steps each byte x of the first half, and its partner y in the second, by x += y, y += x.
    /// The input is A, of rows x depth, and then B, of columns x depth. The output is tiles of rows x
    /// columns, to each of which every step has added A B'. Sums are f64, f32 or int32.
    matrix_f64,
    matrix_tf32,
    matrix_f16,
    matrix_bf16,
    matrix_i8,
    read,           ///< In each round, adds each word of the input to some word of the output.
    copy,           ///< In each round, copies the input.
    driver_copy,    ///< The same, by the vendor's own call.
    chase,          ///< One thread steps from the byte offset `start` to the one in the word there.
    chase_shared,   ///< The same in a copy in shared memory, of at most probing::tile_bytes.
    register_chain, ///< One thread steps two words by x += y, y ^= x.
    branch,         ///< In each round, branches on each byte, and adds its index to a word if it is not 0.
    diverge,        ///< Steps each word by x = (x ^ key) * multiplier, in separate code for each key_of(x).
    launch_waited,  ///< Each round is a launch that adds 1 to a word, and is waited for.
    launch_queued,  ///< The same, waiting only for the last.
};

namespace probing {

inline constexpr int steps_per_round = 32;

/// It makes the steps chaotic within [-2, 2]: every bit keeps changing, and no step can be left out unseen.
inline constexpr double addend = -1.9;
inline constexpr std::uint32_t multiplier = 1664525;
inline constexpr std::uint32_t increment = 1013904223;

/// A word's path is its lowest five bits at the start.
inline constexpr int paths = 32;
inline constexpr std::uint32_t key_step = 0x9E3779B9;
constexpr std::uint32_t key_of(std::uint32_t word) {
    return (word % paths + 1) * key_step;
}

/// Inputs of `read` and of the copies are multiples of this on an accelerator, and of 4 KiB on a CPU.
inline constexpr std::int64_t tile_bytes = 16 << 10;

/// How many tiles in a row one group of threads reads, as the groups go round the input. Long spans hide the
/// cost of starting a group. Short ones keep the groups that run together on different data, so that no cache
/// seems to hold more than it does.
constexpr std::uint32_t tiles_per_group(std::int64_t bytes) {
    return bytes <= (1 << 20) ? 16 : bytes >= (256 << 20) ? 4 : 2;
}

} // namespace probing

/// One way in which a device can run a kernel. The caller races them.
struct ProbeVariant {
    std::string name;
    /// Also those of the input, for kernels that step their elements. 0 for copies.
    std::int64_t output_bytes = 0;
    int rows = 0; ///< Of matrix kernels.
    int columns = 0;
    int depth = 0;
};

struct ProbeCall {
    ProbeKernel kernel = ProbeKernel::fma_f32;
    std::size_t variant = 0;
    std::int64_t input_bytes = 0;
    std::int64_t rounds = 1;
    std::uint32_t start = 0;
};

/// What follows from a device's design. Zero and absent mean unknown.
struct ProbeTheory {
    /// Of a whole accelerator, or of one core. A multiply-add is two.
    std::map<ProbeKernel, double> operations_per_cycle;
    double memory_bytes_per_s = 0;
    std::int64_t l2_bytes = 0;
    int lockstep_threads = 0; ///< That share one instruction stream.
};

/// Every member throws DeviceError on failure.
class Probes {
public:
    virtual ~Probes() = default;

    /// Empty if the device has no such kernel.
    virtual std::vector<ProbeVariant> variants(ProbeKernel kernel) = 0;
    virtual ProbeTheory theory() = 0;
};

/// Works on the calling thread, and several may call at once. Memory is aligned to pages.
class ProcessorProbes : public Probes {
public:
    virtual void run(const ProbeCall& call, const std::byte* input, std::byte* output) const = 0;

    /// Of the calling thread's core, now. It takes about a tenth of a millisecond.
    virtual std::optional<double> clock_mhz() const = 0;
};

class AcceleratorProbes : public Probes {
public:
    /// Waits for the kernel. Returns the clock in MHz that it ran at, if it could tell.
    virtual std::optional<double> run(const ProbeCall& call, Buffer& input, Buffer& output) = 0;

    /// Copies to another device of this back end, and waits. False if there is no direct path.
    virtual bool copy_to_peer(Buffer& /*from*/, AcceleratorProbes& /*peer*/, Buffer& /*to*/,
                              std::int64_t /*bytes*/) {
        return false;
    }
};

/// ProbeTheory::operations_per_cycle of an NVIDIA GPU, which CUDA and OpenCL both reach.
inline std::map<ProbeKernel, double> nvidia_operations_per_cycle(int major, int minor, int multiprocessors) {
    struct Generation {
        int capability;
        int f32, f64, i32; ///< Lanes of a multiprocessor.
        /// Its dense f16 operations in a cycle; 0 where cards of one capability differ in them.
        int matrix_f16;
        int matrix_f64;
    };
    constexpr Generation generations[] = {
        {50, 128, 4, 0, 0, 0},       {52, 128, 4, 0, 0, 0},        {60, 64, 32, 0, 0, 0},
        {61, 128, 4, 0, 0, 0},       {70, 64, 32, 64, 1024, 0},    {75, 64, 2, 64, 0, 0},
        {80, 64, 32, 64, 2048, 128}, {86, 128, 2, 64, 0, 0},       {87, 128, 2, 64, 0, 0},
        {89, 128, 2, 64, 0, 0},      {90, 128, 64, 64, 4096, 256}, {100, 128, 64, 64, 8192, 0},
        {120, 128, 2, 0, 0, 0}};
    std::map<ProbeKernel, double> rates;
    const auto set = [&](ProbeKernel kernel, int each) {
        if (each > 0) {
            rates[kernel] = static_cast<double>(each) * multiprocessors;
        }
    };
    for (const Generation& generation : generations) {
        if (generation.capability == 10 * major + minor) {
            set(ProbeKernel::fma_f32, 2 * generation.f32);
            set(ProbeKernel::fma_f64, 2 * generation.f64);
            set(ProbeKernel::mad_i32, 2 * generation.i32);
            set(ProbeKernel::matrix_f64, generation.matrix_f64);
            set(ProbeKernel::matrix_f16, generation.matrix_f16);
            const int later_types = major >= 8 ? generation.matrix_f16 : 0;
            set(ProbeKernel::matrix_bf16, later_types);
            set(ProbeKernel::matrix_tf32, later_types / 2);
            set(ProbeKernel::matrix_i8, later_types * 2);
        }
    }
    return rates;
}

} // namespace splitpoint::kernels
