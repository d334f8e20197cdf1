#include "kernels/cpu/probes/vectors.hpp"

// Vectors without a fixed size cannot be kept in arrays, and the other two sets add nothing here.
#define HWY_DISABLED_TARGETS                                                                                 \
    (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/probes/vectors.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace splitpoint::kernels::cpu::probes::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Enough independent chains to fill every pipeline, and few enough for the registers.
constexpr int chains = HWY_ARCH_X86 ? 12 : 24;

template <class T, class Step>
HWY_INLINE void step_chains(const std::byte* input, std::byte* output, std::int64_t rounds,
                            const Step& step) {
    const hn::ScalableTag<T> tag;
    hn::Vec<decltype(tag)> x[chains];
#pragma GCC unroll 24
    for (int chain = 0; chain < chains; ++chain) {
        x[chain] = hn::Load(tag, reinterpret_cast<const T*>(input) + chain * hn::Lanes(tag));
    }
#pragma GCC unroll 4
    for (std::int64_t left = rounds * probing::steps_per_round; left > 0; --left) {
#pragma GCC unroll 12
        for (int chain = 0; chain < chains / 2; ++chain) {
            step(x[chain], x[chain + chains / 2]);
        }
    }
#pragma GCC unroll 24
    for (int chain = 0; chain < chains; ++chain) {
        hn::Store(x[chain], tag, reinterpret_cast<T*>(output) + chain * hn::Lanes(tag));
    }
}

template <class T>
HWY_NOINLINE void square_and_add(const std::byte* input, std::byte* output, std::int64_t rounds) {
    const auto addend = hn::Set(hn::ScalableTag<T>(), static_cast<T>(probing::addend));
    step_chains<T>(input, output, rounds, [&](auto& x, auto& y) HWY_ATTR {
        x = hn::MulAdd(x, x, addend);
        y = hn::MulAdd(y, y, addend);
    });
}

HWY_NOINLINE void multiply_and_add(const std::byte* input, std::byte* output, std::int64_t rounds) {
    // Known constants would let the compiler merge steps, or multiply by shifting.
    const volatile std::uint32_t constants[] = {probing::multiplier, probing::increment};
    const auto multiplier = hn::Set(hn::ScalableTag<std::uint32_t>(), constants[0]);
    const auto increment = hn::Set(hn::ScalableTag<std::uint32_t>(), constants[1]);
    step_chains<std::uint32_t>(input, output, rounds, [&](auto& x, auto& y) HWY_ATTR {
        x = hn::Add(hn::Mul(x, multiplier), increment);
        y = hn::Add(hn::Mul(y, multiplier), increment);
    });
}

HWY_NOINLINE void add_bytes(const std::byte* input, std::byte* output, std::int64_t rounds) {
    step_chains<std::uint8_t>(input, output, rounds, [](auto& x, auto& y) HWY_ATTR {
        x = hn::Add(x, y);
        y = hn::Add(y, x);
    });
}

/// Reads the four quarters side by side, as prefetchers get more from memory with several streams.
HWY_NOINLINE void read_words(const ProbeCall& call, const std::byte* input, std::byte* output) {
    constexpr int ways = 8;
    const hn::ScalableTag<std::uint32_t> tag;
    const auto* const words = reinterpret_cast<const std::uint32_t*>(input);
    const std::size_t quarter = call.input_bytes / 4 / 4;
    hn::Vec<decltype(tag)> sums[ways];
#pragma GCC unroll 8
    for (auto& sum : sums) {
        sum = hn::Zero(tag);
    }
    for (std::int64_t round = call.rounds; round > 0; --round) {
        for (const std::uint32_t* at = words; at != words + quarter; at += ways / 4 * hn::Lanes(tag)) {
#pragma GCC unroll 8
            for (int way = 0; way < ways; ++way) {
                sums[way] =
                    hn::Add(sums[way], hn::Load(tag, at + way % 4 * quarter + way / 4 * hn::Lanes(tag)));
            }
        }
        // Each round has to read memory again.
        asm volatile("" ::: "memory");
    }
    auto total = hn::Zero(tag);
#pragma GCC unroll 8
    for (const auto& sum : sums) {
        total = hn::Add(total, sum);
    }
    // GCC's own reduction for AVX-512 adds the lanes as signed numbers, which must not wrap.
    std::uint32_t partial[hn::MaxLanes(tag)] = {};
    hn::StoreU(total, tag, partial);
    for (const std::uint32_t word : partial) {
        *reinterpret_cast<std::uint32_t*>(output) += word;
    }
}

/// Streaming stores, as ordinary ones would first read what they replace.
HWY_NOINLINE void copy_words(const ProbeCall& call, const std::byte* input, std::byte* output) {
    const hn::ScalableTag<std::uint32_t> tag;
    const std::size_t count = call.input_bytes / 4;
    for (std::int64_t round = call.rounds; round > 0; --round) {
#pragma GCC unroll 4
        for (std::size_t at = 0; at < count; at += hn::Lanes(tag)) {
            hn::Stream(hn::Load(tag, reinterpret_cast<const std::uint32_t*>(input) + at), tag,
                       reinterpret_cast<std::uint32_t*>(output) + at);
        }
        hwy::FlushStream();
        asm volatile("" ::: "memory");
    }
}

VectorUnit describe_unit(std::int64_t element_bytes) {
    // Without SIMD, a vector is one element.
    const std::int64_t bytes = HWY_MAX(element_bytes, std::int64_t{HWY_LANES(std::uint8_t)});
    return {HWY_TARGET == HWY_AVX3 ? "AVX-512" : hwy::TargetName(HWY_TARGET), bytes, bytes * chains};
}

void run_kernel(const ProbeCall& call, const std::byte* input, std::byte* output) {
    switch (call.kernel) {
    case ProbeKernel::fma_f64:
        return square_and_add<double>(input, output, call.rounds);
    case ProbeKernel::fma_f32:
        return square_and_add<float>(input, output, call.rounds);
    case ProbeKernel::mad_i32:
        return multiply_and_add(input, output, call.rounds);
    case ProbeKernel::add_i8:
        return add_bytes(input, output, call.rounds);
    case ProbeKernel::read:
        return read_words(call, input, output);
    default:
        return copy_words(call, input, output);
    }
}

} // namespace splitpoint::kernels::cpu::probes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace splitpoint::kernels::cpu::probes {

HWY_EXPORT(describe_unit);
HWY_EXPORT(run_kernel);

VectorUnit vector_unit(std::int64_t element_bytes) {
    return HWY_DYNAMIC_DISPATCH(describe_unit)(element_bytes);
}

void run_on_vectors(const ProbeCall& call, const std::byte* input, std::byte* output) {
    HWY_DYNAMIC_DISPATCH(run_kernel)(call, input, output);
}

} // namespace splitpoint::kernels::cpu::probes
#endif
