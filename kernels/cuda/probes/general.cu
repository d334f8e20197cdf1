#include "kernels/cuda/probes/stamp.cuh"

namespace splitpoint::kernels::cuda::probes {
namespace {

using probing::steps_per_round;
using Word = std::uint32_t;

constexpr int chains = 8;

template <class T>
struct SquareAndAdd {
    using Element = T;
    __device__ static void step(T& x, T& y, const Arguments& /*arguments*/, int /*index*/) {
        x = fma(x, x, static_cast<T>(probing::addend));
        y = fma(y, y, static_cast<T>(probing::addend));
    }
};

struct MultiplyAndAdd {
    using Element = Word;
    __device__ static void step(Word& x, Word& y, const Arguments& arguments, int /*index*/) {
        x = x * arguments.multiplier + arguments.increment;
        y = y * arguments.multiplier + arguments.increment;
    }
};

struct AddFourBytes {
    using Element = Word;
    __device__ static void step(Word& x, Word& y, const Arguments& /*arguments*/, int /*index*/) {
        x = __vadd4(x, y);
        y = __vadd4(y, x);
    }
};

/// Two bytes to a word, with room above each for carries. Four steps make a value at most 55 times as large,
/// so the carries need clearing only then.
struct AddTwoBytes {
    using Element = std::uint16_t;
    __device__ static void step(Word& x, Word& y, const Arguments& /*arguments*/, int index) {
        x += y;
        y += x;
        if (index % 4 == 3) {
            x &= 0x00FF00FF;
            y &= 0x00FF00FF;
        }
    }
};

template <class T>
__device__ T to_register(T element) {
    return element;
}

__device__ Word to_register(std::uint16_t bytes) {
    return (bytes | Word{bytes} << 8) & 0x00FF00FF;
}

template <class T>
__device__ void store(T value, T& element) {
    element = value;
}

__device__ void store(Word value, std::uint16_t& bytes) {
    bytes = static_cast<std::uint16_t>(value | value >> 8);
}

template <class Stepper>
__global__ void __launch_bounds__(block_threads) step_chains(const Arguments arguments) {
    using Element = typename Stepper::Element;
    const Word threads = gridDim.x * block_threads;
    const Word thread = blockIdx.x * block_threads + threadIdx.x;
    stamp(arguments, 0);
    decltype(to_register(Element{})) x[chains];
#pragma unroll
    for (int chain = 0; chain < chains; ++chain) {
        x[chain] = to_register(static_cast<const Element*>(arguments.input)[chain * threads + thread]);
    }
#pragma unroll 1
    for (Word round = 0; round < arguments.rounds; ++round) {
#pragma unroll
        for (int step = 0; step < steps_per_round; ++step) {
#pragma unroll
            for (int chain = 0; chain < chains / 2; ++chain) {
                Stepper::step(x[chain], x[chain + chains / 2], arguments, step);
            }
        }
    }
#pragma unroll
    for (int chain = 0; chain < chains; ++chain) {
        store(x[chain], static_cast<Element*>(arguments.output)[chain * threads + thread]);
    }
    stamp(arguments, 1);
}

constexpr Word tile_vectors = probing::tile_bytes / sizeof(uint4);

__global__ void __launch_bounds__(block_threads) read_tiles(const Arguments arguments) {
    const Word tiles = arguments.words / (4 * tile_vectors);
    const Word first = blockIdx.x * arguments.span;
    Word tile = first % tiles;
    Word sum = 0;
#pragma unroll 2
    for (Word left = min(arguments.span, tiles * arguments.rounds - first); left > 0; --left) {
        const uint4* at = static_cast<const uint4*>(arguments.input) + (tile * tile_vectors + threadIdx.x);
#pragma unroll
        for (Word load = 0; load < tile_vectors; load += block_threads) {
            const uint4 words = __ldg(at + load);
            sum += words.x + words.y + words.z + words.w;
        }
        tile = tile + 1 == tiles ? 0 : tile + 1;
    }
#pragma unroll
    for (int distance = 16; distance > 0; distance /= 2) {
        sum += __shfl_down_sync(0xFFFFFFFF, sum, distance);
    }
    if (threadIdx.x % 32 == 0) {
        // Each warp of a block has a 32-byte sector to itself.
        atomicAdd(static_cast<Word*>(arguments.output) + (blockIdx.x * 64 + threadIdx.x / 4) % read_slots,
                  sum);
    }
}

template <int loads>
__global__ void __launch_bounds__(block_threads) copy_vectors(const Arguments arguments) {
    const Word first = blockIdx.x * (loads * block_threads) + threadIdx.x;
    uint4 held[loads];
#pragma unroll
    for (int load = 0; load < loads; ++load) {
        held[load] = static_cast<const uint4*>(arguments.input)[first + load * block_threads];
    }
#pragma unroll
    for (int load = 0; load < loads; ++load) {
        static_cast<uint4*>(arguments.output)[first + load * block_threads] = held[load];
    }
}

/// Each word holds an offset plus `origin`.
template <class Load>
__device__ void follow(const Arguments& arguments, Word origin, const Load& load) {
    stamp(arguments, 0);
    Word link = origin + arguments.start;
#pragma unroll 1
    for (Word round = 0; round < arguments.rounds; ++round) {
#pragma unroll
        for (int step = 0; step < steps_per_round; ++step) {
            link = load(link);
        }
    }
    static_cast<Word*>(arguments.output)[threadIdx.x] = link - origin;
    stamp(arguments, 1);
}

__global__ void chase(const Arguments arguments) {
    const char* const bytes = static_cast<const char*>(arguments.input);
    follow(arguments, 0, [&](Word offset) { return __ldg(reinterpret_cast<const Word*>(bytes + offset)); });
}

/// Shared addresses fit in a word, so nothing but the load lies between two steps.
__global__ void chase_shared(const Arguments arguments) {
    __shared__ Word words[probing::tile_bytes / sizeof(Word)];
    const auto origin = static_cast<Word>(__cvta_generic_to_shared(words));
    for (Word word = 0; word < arguments.words; ++word) {
        words[word] = origin + __ldg(static_cast<const Word*>(arguments.input) + word);
    }
    follow(arguments, origin, [](Word address) {
        asm volatile("ld.shared.u32 %0, [%0];" : "+r"(address)::"memory");
        return address;
    });
}

__global__ void register_chain(const Arguments arguments) {
    stamp(arguments, 0);
    // Indexed by the thread, which keeps the chain off the separate path for values that a warp has in
    // common.
    const Word* const input = static_cast<const Word*>(arguments.input) + threadIdx.x;
    Word x = input[0];
    Word y = input[1];
#pragma unroll 4
    for (Word round = 0; round < arguments.rounds; ++round) {
#pragma unroll
        for (int step = 0; step < steps_per_round; ++step) {
            x += y;
            y ^= x;
        }
    }
    static_cast<Word*>(arguments.output)[0] = x;
    static_cast<Word*>(arguments.output)[1] = y;
    stamp(arguments, 1);
}

/// Each path has a loop of its own, short enough for all of them to fit in the instruction cache.
template <Word first, Word count>
__device__ Word take_path(Word x, const Arguments& arguments) {
    if constexpr (count > 1) {
        return x % probing::paths < first + count / 2 ? take_path<first, count / 2>(x, arguments)
                                                      : take_path<first + count / 2, count / 2>(x, arguments);
    } else {
#pragma unroll 1
        for (Word left = arguments.rounds * (steps_per_round / 8); left > 0; --left) {
#pragma unroll
            for (int step = 0; step < 8; ++step) {
                x = (x ^ ((first + 1) * probing::key_step)) * arguments.multiplier;
            }
        }
        return x;
    }
}

__global__ void __launch_bounds__(block_threads) diverge(const Arguments arguments) {
    const Word thread = blockIdx.x * block_threads + threadIdx.x;
    static_cast<Word*>(arguments.output)[thread] =
        take_path<0, probing::paths>(static_cast<const Word*>(arguments.input)[thread], arguments);
}

__global__ void count_launch(const Arguments arguments) {
    *static_cast<Word*>(arguments.output) += 1;
}

template <class Stepper>
Entry stepping(ProbeKernel kernel, const char* name) {
    constexpr std::int64_t bytes = sizeof(typename Stepper::Element) * chains * block_threads;
    return {kernel, address_of(step_chains<Stepper>), {name, bytes}, block_threads, 8};
}

template <int loads>
Entry copying(const char* name) {
    return {ProbeKernel::copy,         address_of(copy_vectors<loads>), {name}, block_threads, 0,
            16 * loads * block_threads};
}

} // namespace

std::vector<Entry> general_entries() {
    return {stepping<SquareAndAdd<double>>(ProbeKernel::fma_f64, ""),
            stepping<SquareAndAdd<float>>(ProbeKernel::fma_f32, ""),
            stepping<MultiplyAndAdd>(ProbeKernel::mad_i32, ""),
            stepping<AddFourBytes>(ProbeKernel::add_i8, "four bytes to a word"),
            stepping<AddTwoBytes>(ProbeKernel::add_i8, "two bytes to a word"),
            {ProbeKernel::read, address_of(read_tiles), {"", 4 * read_slots}},
            copying<1>("16 bytes for each thread"),
            copying<2>("32 bytes for each thread"),
            copying<4>("64 bytes for each thread"),
            {ProbeKernel::chase, address_of(chase), {"", 4}, 1},
            {ProbeKernel::chase_shared, address_of(chase_shared), {"", 4}, 1},
            {ProbeKernel::register_chain, address_of(register_chain), {"", 8}, 1},
            {ProbeKernel::diverge, address_of(diverge), {"", 4 * block_threads}, block_threads, 8},
            {ProbeKernel::launch_waited, address_of(count_launch), {"", 4}, 1},
            {ProbeKernel::launch_queued, address_of(count_launch), {"", 4}, 1}};
}

} // namespace splitpoint::kernels::cuda::probes
