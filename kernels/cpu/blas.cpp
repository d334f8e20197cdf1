#include "kernels/cpu/blas.hpp"

#include "kernels/api/error.hpp"

#include <cblas.h>
#include <sched.h>

#include <array>

namespace splitpoint::kernels::cpu {
namespace {

template <class T, class Routine>
void call_gemm(Routine routine, const Gemm& call, const HostOperands& operands) {
    const auto& [a, b, c] = operands;
    routine(CblasRowMajor, call.transpose_a ? CblasTrans : CblasNoTrans,
            call.transpose_b ? CblasTrans : CblasNoTrans, narrow<blasint>(call.m), narrow<blasint>(call.n),
            narrow<blasint>(call.k), static_cast<T>(call.alpha), reinterpret_cast<const T*>(a.data),
            narrow<blasint>(a.stride), reinterpret_cast<const T*>(b.data), narrow<blasint>(b.stride),
            static_cast<T>(call.beta), reinterpret_cast<T*>(c.data), narrow<blasint>(c.stride));
}

/// Threads from an earlier call would otherwise keep the mask that they were born with.
void share_affinity(int threads) {
    std::array<cpu_set_t, 8> mask{};
    bool shared = sched_getaffinity(0, sizeof mask, mask.data()) == 0;
    for (int thread = 0; shared && thread < threads - 1; ++thread) {
        shared = openblas_setaffinity(thread, sizeof mask, mask.data()) == 0;
    }
    if (!shared) {
        throw DeviceError("OpenBLAS's threads cannot be bound to their cores");
    }
}

} // namespace

void blas_gemm(const Gemm& call, const HostOperands& operands) {
    // OpenBLAS would only print a complaint and leave C as it was.
    if (operands.a.stride < (call.transpose_a ? call.m : call.k) ||
        operands.b.stride < (call.transpose_b ? call.k : call.n) || operands.c.stride < call.n) {
        throw DeviceError("a leading dimension is shorter than its matrix's rows");
    }
    if (call.precision == Precision::f64) {
        call_gemm<double>(cblas_dgemm, call, operands);
    } else {
        call_gemm<float>(cblas_sgemm, call, operands);
    }
}

void set_blas_threads(int threads) {
    openblas_set_num_threads(threads);
    if (const int granted = openblas_get_num_threads(); granted != threads) {
        throw DeviceError("this OpenBLAS runs at most " + std::to_string(granted) + " threads, not " +
                          std::to_string(threads));
    }
    if (openblas_get_parallel() == OPENBLAS_THREAD) {
        share_affinity(threads);
    }
}

std::string blas_version() {
    const std::string config = openblas_get_config(); // "OpenBLAS 0.3.21 NO_LAPACKE ..."
    return config.substr(0, config.find(' ', config.find(' ') + 1));
}

std::string blas_kernel() {
    return openblas_get_corename();
}

} // namespace splitpoint::kernels::cpu
