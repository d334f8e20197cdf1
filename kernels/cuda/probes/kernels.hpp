#pragma once

#include "kernels/api/probes.hpp"

namespace splitpoint::kernels::cuda::probes {

/// One reading of a multiprocessor's cycle counter and of the GPU's timer.
struct Stamp {
    std::uint64_t cycles;
    std::uint64_t ns;
};

/// Every kernel's one parameter.
struct Arguments {
    const void* input;
    void* output;
    Stamp* stamps; ///< Two, for the start and the end of the first thread. Not every kernel writes them.
    std::uint32_t rounds;
    std::uint32_t words; ///< Of the input.
    std::uint32_t span;  ///< Tiles for each block of `read`.
    std::uint32_t start;
    /// Given at run time, so that the compiler cannot merge steps.
    std::uint32_t multiplier;
    std::uint32_t increment;
};

inline constexpr int block_threads = 256;

/// Words that `read` adds to.
inline constexpr int read_slots = 1 << 14;

struct Entry {
    ProbeKernel kernel;
    const void* function;
    /// Its `output_bytes` are those of one block, if `blocks_per_multiprocessor` is set.
    ProbeVariant variant;
    int threads = block_threads;
    int blocks_per_multiprocessor = 0;
    int input_bytes_per_block = 0; ///< Of a copy.
    int least_architecture = 0;    ///< Compiled for an older one, it does nothing.
};

std::vector<Entry> general_entries();
std::vector<Entry> matrix_entries();

/// For compute capability 9.0 alone.
std::vector<Entry> hopper_entries();

} // namespace splitpoint::kernels::cuda::probes
