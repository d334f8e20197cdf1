#include "kernels/cuda/probes/stamp.cuh"

// On Hopper the portable fragments reach only part of the matrix units' rate. These instructions reach all of
// it.
namespace splitpoint::kernels::cuda::probes {
namespace {

using Word = std::uint32_t;

/// Four warps multiply 64 rows of A by 128 of B, each row of 32 bytes.
constexpr int group_threads = 128;
constexpr int group_rows = 64;
constexpr int group_columns = 128;
constexpr int row_words = 8;
constexpr int sums_per_thread = group_rows * group_columns / group_threads;

/// An operand in shared memory is made of blocks of 8 rows by 16 bytes. The next block along a row follows at
/// once, and then come the next 8 rows.
constexpr int next_along_row = 128;
constexpr int next_rows = 256;

__device__ int place_of(int row, int word) {
    return (row / 8 * next_rows + word / 4 * next_along_row + row % 8 * 16) / 4 + word % 4;
}

__device__ std::uint64_t descriptor_of(const Word* operand) {
    const std::uint64_t address = __cvta_generic_to_shared(operand);
    return (address & 0x3FFFF) >> 4 | std::uint64_t{next_along_row >> 4} << 16 |
           std::uint64_t{next_rows >> 4} << 32;
}

// clang-format off
#define EIGHT_SUMS(kind, at) \
    kind(sums[at]), kind(sums[at + 1]), kind(sums[at + 2]), kind(sums[at + 3]), \
    kind(sums[at + 4]), kind(sums[at + 5]), kind(sums[at + 6]), kind(sums[at + 7])

#define GROUP_PRODUCT(shape_and_types, modifiers, kind) \
    asm volatile("{ .reg .pred accumulate; setp.ne.b32 accumulate, %66, 0;" \
                 "wgmma.mma_async.sync.aligned." shape_and_types " {" \
                 "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15," \
                 "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31," \
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47," \
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63" \
                 "}, %64, %65, accumulate" modifiers "; }" \
                 : EIGHT_SUMS(kind, 0), EIGHT_SUMS(kind, 8), EIGHT_SUMS(kind, 16), EIGHT_SUMS(kind, 24), \
                   EIGHT_SUMS(kind, 32), EIGHT_SUMS(kind, 40), EIGHT_SUMS(kind, 48), EIGHT_SUMS(kind, 56) \
                 : "l"(a), "l"(b), "r"(1))
// clang-format on

template <ProbeKernel kernel, class Sum>
__device__ __forceinline__ void add_product(Sum (&sums)[sums_per_thread], std::uint64_t a, std::uint64_t b) {
    if constexpr (kernel == ProbeKernel::matrix_f16) {
        GROUP_PRODUCT("m64n128k16.f32.f16.f16", ", 1, 1, 0, 0", "+f");
    } else if constexpr (kernel == ProbeKernel::matrix_bf16) {
        GROUP_PRODUCT("m64n128k16.f32.bf16.bf16", ", 1, 1, 0, 0", "+f");
    } else if constexpr (kernel == ProbeKernel::matrix_tf32) {
        GROUP_PRODUCT("m64n128k8.f32.tf32.tf32", ", 1, 1", "+f");
    } else {
        GROUP_PRODUCT("m64n128k32.s32.s8.s8", "", "+r");
    }
}

/// The products run on after their instructions, so the compiler must not move a use of a sum past these.
__device__ __forceinline__ void hold(float& sum) {
    asm volatile("" : "+f"(sum)::"memory");
}

__device__ __forceinline__ void hold(int& sum) {
    asm volatile("" : "+r"(sum)::"memory");
}

template <ProbeKernel kernel, class Sum>
__global__ void __launch_bounds__(group_threads) multiply_in_group(const Arguments arguments) {
    constexpr int words = (group_rows + group_columns) * row_words;
    __shared__ alignas(128) Word operands[words];
    stamp(arguments, 0);
    for (int word = threadIdx.x; word < words; word += group_threads) {
        operands[place_of(word / row_words, word % row_words)] =
            static_cast<const Word*>(arguments.input)[word];
    }
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();

    const std::uint64_t a = descriptor_of(operands);
    const std::uint64_t b = descriptor_of(operands + group_rows * row_words);
    Sum sums[sums_per_thread] = {};
#pragma unroll 1
    for (Word round = 0; round < arguments.rounds; ++round) {
#pragma unroll
        for (Sum& sum : sums) {
            hold(sum);
        }
        asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
        for (int step = 0; step < probing::steps_per_round; ++step) {
            add_product<kernel>(sums, a, b);
        }
        asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
        asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
#pragma unroll
        for (Sum& sum : sums) {
            hold(sum);
        }
    }

    Sum* const tile = static_cast<Sum*>(arguments.output) + blockIdx.x * (group_rows * group_columns);
    const int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
    const int column = threadIdx.x % 4 * 2;
#pragma unroll
    for (int sum = 0; sum < sums_per_thread; ++sum) {
        tile[(row + sum / 2 % 2 * 8) * group_columns + column + sum / 4 * 8 + sum % 2] = sums[sum];
    }
    stamp(arguments, 1);
}

/// Each warp multiplies 16 rows of A by 32 of B, each row of 8 numbers.
__global__ void __launch_bounds__(block_threads, 2) multiply_doubles(const Arguments arguments) {
    stamp(arguments, 0);
    const int row = threadIdx.x % 32 / 4;
    const int place = threadIdx.x % 4;
    const double* const input = static_cast<const double*>(arguments.input) + row * 8 + place;
    const double a[4] = {input[0], input[8 * 8], input[4], input[8 * 8 + 4]};
    double b[4][2];
    double sums[4][4] = {};
#pragma unroll
    for (int part = 0; part < 4; ++part) {
        b[part][0] = input[(16 + 8 * part) * 8];
        b[part][1] = input[(16 + 8 * part) * 8 + 4];
    }
#pragma unroll 1
    for (Word left = arguments.rounds * (probing::steps_per_round / 4); left > 0; --left) {
#pragma unroll
        for (int product = 0; product < 4 * 4; ++product) {
            const int part = product % 4;
            asm volatile("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64"
                         " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                         : "+d"(sums[part][0]), "+d"(sums[part][1]), "+d"(sums[part][2]), "+d"(sums[part][3])
                         : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[part][0]), "d"(b[part][1]));
        }
    }
    const Word warp = (blockIdx.x * block_threads + threadIdx.x) / 32;
    double* const tile = static_cast<double*>(arguments.output) + warp * (16 * 32);
#pragma unroll
    for (int sum = 0; sum < 4 * 4; ++sum) {
        tile[(row + sum / 2 % 2 * 8) * 32 + sum / 4 * 8 + place * 2 + sum % 2] = sums[sum / 4][sum % 4];
    }
    stamp(arguments, 1);
}

template <ProbeKernel kernel, class Sum>
Entry in_group(int depth) {
    const ProbeVariant variant{"wgmma", sizeof(Sum) * group_rows * group_columns, group_rows, group_columns,
                               depth};
    return {kernel, address_of(multiply_in_group<kernel, Sum>), variant, group_threads, 4};
}

} // namespace

std::vector<Entry> hopper_entries() {
    const ProbeVariant doubles{"mma.m16n8k8", sizeof(double) * block_threads / 32 * 16 * 32, 16, 32, 8};
    return {in_group<ProbeKernel::matrix_f16, float>(16),
            in_group<ProbeKernel::matrix_bf16, float>(16),
            in_group<ProbeKernel::matrix_tf32, float>(8),
            in_group<ProbeKernel::matrix_i8, int>(32),
            {ProbeKernel::matrix_f64, address_of(multiply_doubles), doubles, block_threads, 2}};
}

} // namespace splitpoint::kernels::cuda::probes
