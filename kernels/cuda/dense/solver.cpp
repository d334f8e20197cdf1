#include "kernels/cuda/dense/solver.hpp"

#include "kernels/cuda/dense/operands.hpp"
#include "kernels/cuda/queue.hpp"

#include <algorithm>

#define SPLITPOINT_OF_TYPE(T, function)                                                                      \
    of_type<T>(SPLITPOINT_SOLVER(S##function), SPLITPOINT_SOLVER(D##function),                               \
               SPLITPOINT_SOLVER(C##function), SPLITPOINT_SOLVER(Z##function))

namespace splitpoint::kernels::cuda::dense {
namespace {

/// That of cudaMalloc, which cuSOLVER expects of its working memory.
constexpr std::int64_t work_alignment = 256;

template <class T>
constexpr cudaDataType data_type = of_type<T>(CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F);

template <class T>
int* status_in(const DenseCall& call, const DeviceOperands& operands) {
    return reinterpret_cast<int*>(first_of<T>(operands.b, Spectrum{call.sizes.n}.status_at()));
}

} // namespace

Solver::Solver() {
    cusolverDnHandle_t handle = nullptr;
    SPLITPOINT_SOLVER(Create)(&handle);
    handle_.reset(handle);
    cusolverDnParams_t params = nullptr;
    SPLITPOINT_SOLVER(CreateParams)(&params);
    params_.reset(params);
}

cusolverStatus_t Solver::destroy(cusolverDnHandle_t handle) {
    return reinterpret_cast<decltype(&cusolverDnDestroy)>(solver_symbol("cusolverDnDestroy"))(handle);
}

cusolverStatus_t Solver::destroy_params(cusolverDnParams_t params) {
    return reinterpret_cast<decltype(&cusolverDnDestroyParams)>(solver_symbol("cusolverDnDestroyParams"))(
        params);
}

std::int64_t Solver::generic(Queue* queue, const DeviceOperands& operands, std::int64_t reserved, int* status,
                             auto ask, auto routine, auto... arguments) {
    const std::int64_t start = (reserved + work_alignment - 1) / work_alignment * work_alignment;
    std::size_t on_device = 0;
    std::size_t on_host = 0;
    ask(handle_.get(), params_.get(), arguments..., &on_device, &on_host);
    if (host_work_.size() < on_host) {
        // An earlier call may still be using the old memory.
        check(cudaStreamSynchronize(stream_), "cudaStreamSynchronize");
        host_work_.resize(on_host);
    }
    const std::int64_t bytes = start + std::max<std::int64_t>(on_device, 1);
    if (queue != nullptr) {
        if (operands.scratch == nullptr || operands.scratch->bytes() < bytes) {
            throw DeviceError("cuSOLVER needs more working memory than it asked for");
        }
        routine(handle_.get(), params_.get(), arguments..., first_of<std::byte>({operands.scratch}, start),
                on_device, host_work_.data(), on_host, status);
    }
    return bytes;
}

template <class T>
std::int64_t Solver::eliminate(Queue* queue, const DenseCall& call, const DeviceOperands& operands) {
    const int rows = narrow<int>(call.sizes.m);
    const int columns = narrow<int>(call.sizes.n);
    const int stride = narrow<int>(operands.c.stride);
    T* const matrix = first_of<T>(operands.c);
    T* const work = first_of<T>({operands.scratch});
    int* const status = first_of<int>(operands.b, columns);
    int elements = 0;
    if (call.routine == Routine::cholesky) {
        const cublasFillMode_t fill = fill_of(call.form);
        SPLITPOINT_OF_TYPE(T, potrf_bufferSize)(handle_.get(), fill, columns, matrix, stride, &elements);
        if (queue != nullptr) {
            SPLITPOINT_OF_TYPE(T, potrf)
            (handle_.get(), fill, columns, matrix, stride, work, std::max(elements, 1), status);
        }
    } else if (queue != nullptr) {
        SPLITPOINT_OF_TYPE(T, getrf)
        (handle_.get(), rows, columns, matrix, stride, work, first_of<int>(operands.b), status);
    } else {
        // Its working memory may be as large as the matrix, and is counted in an int.
        narrow<int>(call.sizes.m * call.sizes.n);
        SPLITPOINT_OF_TYPE(T, getrf_bufferSize)(handle_.get(), rows, columns, matrix, stride, &elements);
    }
    return std::max(elements, 1) * element_bytes(call.sizes.precision);
}

/// For vectors it takes the polar decomposition, which is made of products, where gesvd iterates rotation by
/// rotation. That gives V, which is then transposed.
template <class T>
std::int64_t Solver::decompose(Queue* queue, const DenseCall& call, const DeviceOperands& operands) {
    const std::int64_t m = call.sizes.m;
    const std::int64_t n = call.sizes.n;
    const auto& [left, record, matrix, scratch] = operands;
    constexpr cudaDataType type = data_type<T>;
    constexpr cudaDataType real = data_type<RealOf<T>>;
    int* const status = status_in<T>(call, operands);
    if (call.sizes.k == 0) {
        constexpr signed char none = 'N';
        return generic(queue, operands, 0, status, SPLITPOINT_SOLVER(Xgesvd_bufferSize),
                       SPLITPOINT_SOLVER(Xgesvd), none, none, m, n, type, first_of<T>(matrix), matrix.stride,
                       real, first_of<T>(record), type, nullptr, m, type, nullptr, n, type);
    }
    T* const right = first_of<T>({scratch});
    double perturbation = 0;
    const auto by_polar = [&](auto... arguments) { SPLITPOINT_SOLVER(Xgesvdp)(arguments..., &perturbation); };
    const std::int64_t bytes =
        generic(queue, operands, n * n * element_bytes(call.sizes.precision), status,
                SPLITPOINT_SOLVER(Xgesvdp_bufferSize), by_polar, CUSOLVER_EIG_MODE_VECTOR,
                call.sizes.k == n ? 1 : 0, m, n, type, first_of<T>(matrix), matrix.stride, real,
                first_of<T>(record), type, first_of<T>(left), left.stride, type, right, n, type);
    if (perturbation != 0) {
        // It has decomposed another matrix, which in f32 may be nothing like this one.
        static_assert(Spectrum::too_singular == 0x7F7F7F7F);
        check(cudaMemsetAsync(status, 0x7F, sizeof *status, stream_), "cudaMemsetAsync");
    } else if (queue != nullptr) {
        const auto one = Scalar(1).as<T>();
        const auto zero = Scalar(0).as<T>();
        const int order = narrow<int>(n);
        check(of_type<T>(cublasSgeam, cublasDgeam, cublasCgeam, cublasZgeam)(
                  blas_of(*queue), CUBLAS_OP_C, CUBLAS_OP_N, order, order, &one, right, order, &zero, right,
                  order, first_of<T>(record, Spectrum{n}.right_vectors_at()), order),
              "cublasGeam");
    }
    return bytes;
}

template <class T>
std::int64_t Solver::serve(Queue* queue, const DenseCall& call, const DeviceOperands& operands) {
    const Gemm& sizes = call.sizes;
    const DeviceMatrix& c = operands.c;
    constexpr cudaDataType type = data_type<T>;
    if (call.routine == Routine::qr) {
        // Its status tells only of wrong arguments, as the result of the call does too.
        return generic(queue, operands, sizeof(int), first_of<int>({operands.scratch}),
                       SPLITPOINT_SOLVER(Xgeqrf_bufferSize), SPLITPOINT_SOLVER(Xgeqrf), sizes.m, sizes.n,
                       type, first_of<T>(c), c.stride, type, first_of<T>(operands.b), type);
    }
    if (call.routine == Routine::eigh) {
        return generic(queue, operands, 0, status_in<T>(call, operands), SPLITPOINT_SOLVER(Xsyevd_bufferSize),
                       SPLITPOINT_SOLVER(Xsyevd),
                       sizes.k > 0 ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR,
                       fill_of(call.form), sizes.n, type, first_of<T>(c), c.stride, data_type<RealOf<T>>,
                       first_of<T>(operands.b), type);
    }
    return call.routine == Routine::svd ? decompose<T>(queue, call, operands)
                                        : eliminate<T>(queue, call, operands);
}

std::int64_t Solver::scratch_bytes(const DenseCall& call, const DeviceOperands& operands) {
    return with_cuda_type(call.sizes.precision,
                          [&]<class T>(T) { return serve<T>(nullptr, call, operands); });
}

void Solver::enqueue(Queue& queue, const DenseCall& call, const DeviceOperands& operands) {
    if (stream_of(queue) != stream_) {
        SPLITPOINT_SOLVER(SetStream)(handle_.get(), stream_of(queue));
        stream_ = stream_of(queue);
    }
    with_cuda_type(call.sizes.precision, [&]<class T>(T) { serve<T>(&queue, call, operands); });
}

} // namespace splitpoint::kernels::cuda::dense

#undef SPLITPOINT_OF_TYPE
