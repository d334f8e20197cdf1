#include "kernels/cpu/widened_gemm.hpp"

#include "kernels/api/elements.hpp"
#include "kernels/cpu/blas.hpp"

#include <algorithm>
#include <thread>

namespace splitpoint::kernels::cpu {
namespace {

// Each converted element then serves thousands of multiplications.
constexpr std::int64_t block_side = 4096;
constexpr std::int64_t block_depth = 1024;

// Converting fewer takes less time than starting a thread.
constexpr std::int64_t elements_per_thread = 1 << 17;

template <class From, class To>
void convert(HostMatrix from, HostMatrix to, std::int64_t rows, std::int64_t columns, int threads) {
    const std::int64_t parts = std::clamp<std::int64_t>(rows * columns / elements_per_thread, 1, threads);
    const auto convert_part = [=](std::int64_t part) {
        for (std::int64_t row = rows * part / parts; row < rows * (part + 1) / parts; ++row) {
            const From* source = reinterpret_cast<const From*>(from.data) + row * from.stride;
            std::transform(source, source + columns, reinterpret_cast<To*>(to.data) + row * to.stride,
                           [](From value) { return static_cast<To>(static_cast<double>(value)); });
        }
    };
    std::vector<std::jthread> helpers;
    for (std::int64_t part = 1; part < parts; ++part) {
        helpers.emplace_back(convert_part, part);
    }
    convert_part(0);
}

/// The part of a 16-bit op(matrix) that begins at `row` and `column`.
HostMatrix part_at(HostMatrix matrix, bool transposed, std::int64_t row, std::int64_t column) {
    const std::int64_t offset = transposed ? column * matrix.stride + row : row * matrix.stride + column;
    return {matrix.data + offset * element_bytes(Precision::f16), matrix.stride};
}

/// Copies `rows` x `columns` of op(source) into `block`, leaving it as transposed as it was.
template <class T>
HostMatrix widen(HostMatrix source, bool transposed, std::int64_t rows, std::int64_t columns,
                 std::vector<float>& block, int threads) {
    if (transposed) {
        std::swap(rows, columns);
    }
    const HostMatrix wide{reinterpret_cast<std::byte*>(block.data()), columns};
    convert<T, float>(source, wide, rows, columns, threads);
    return wide;
}

void grow(std::vector<float>& block, std::int64_t elements) {
    block.resize(std::max<std::size_t>(block.size(), elements));
}

} // namespace

void WidenedGemm::prepare(const Gemm& call) {
    const std::int64_t m = std::min(call.m, block_side);
    const std::int64_t n = std::min(call.n, block_side);
    const std::int64_t k = std::min(call.k, block_depth);
    grow(a_, m * k);
    grow(b_, k * n);
    grow(c_, m * n);
}

template <class T>
void WidenedGemm::run_block(const Gemm& call, const HostOperands& operands, int threads) {
    const HostMatrix sum{reinterpret_cast<std::byte*>(c_.data()), call.n};
    if (call.beta != 0) {
        convert<T, float>(operands.c, sum, call.m, call.n, threads);
    }
    Gemm step = call;
    step.precision = Precision::f32;
    for (std::int64_t depth = 0; depth < call.k; depth += block_depth) {
        step.k = std::min(block_depth, call.k - depth);
        const HostMatrix a = part_at(operands.a, call.transpose_a, 0, depth);
        const HostMatrix b = part_at(operands.b, call.transpose_b, depth, 0);
        blas_gemm(step, {widen<T>(a, call.transpose_a, step.m, step.k, a_, threads),
                         widen<T>(b, call.transpose_b, step.k, step.n, b_, threads), sum});
        step.beta = 1;
    }
    convert<float, T>(sum, operands.c, call.m, call.n, threads);
}

void WidenedGemm::run(const Gemm& call, const HostOperands& operands, int threads) {
    prepare(call);
    for (std::int64_t row = 0; row < call.m; row += block_side) {
        for (std::int64_t column = 0; column < call.n; column += block_side) {
            Gemm block = call;
            block.m = std::min(block_side, call.m - row);
            block.n = std::min(block_side, call.n - column);
            const HostOperands parts{part_at(operands.a, call.transpose_a, row, 0),
                                     part_at(operands.b, call.transpose_b, 0, column),
                                     part_at(operands.c, false, row, column)};
            if (call.precision == Precision::f16) {
                run_block<Half>(block, parts, threads);
            } else {
                run_block<BFloat>(block, parts, threads);
            }
        }
    }
}

} // namespace splitpoint::kernels::cpu
