#include "kernels/cuda/dense/kit.hpp"

#include "kernels/cuda/dense/moves.hpp"
#include "kernels/cuda/dense/operands.hpp"
#include "kernels/cuda/dense/solver.hpp"
#include "kernels/cuda/queue.hpp"
#include "kernels/cuda/watchdog.hpp"
#include "kernels/shared/dense/launches.hpp"

namespace splitpoint::kernels::cuda::dense {
namespace {

bool needs_solver(Routine routine) {
    return DenseCall{routine}.writes_record();
}

template <class T>
void multiply_batch(Queue& queue, const DenseCall& call, const DeviceOperands& operands) {
    const Gemm& sizes = call.sizes;
    const auto& [a, b, c, scratch] = operands;
    const auto alpha = sizes.alpha.as<T>();
    const auto beta = sizes.beta.as<T>();
    // cuBLAS is column-major, where the same memory holds the transposes: C' = B' A'.
    check(of_type<T>(cublasSgemmStridedBatched, cublasDgemmStridedBatched, cublasCgemmStridedBatched,
                     cublasZgemmStridedBatched)(
              blas_of(queue), operation(sizes.transpose_b, sizes.conjugate_b),
              operation(sizes.transpose_a, sizes.conjugate_a), narrow<int>(sizes.n), narrow<int>(sizes.m),
              narrow<int>(sizes.k), &alpha, first_of<T>(b), narrow<int>(b.stride), call.batch_strides[1],
              first_of<T>(a), narrow<int>(a.stride), call.batch_strides[0], &beta, first_of<T>(c),
              narrow<int>(c.stride), call.batch_strides[2], narrow<int>(call.batch)),
          "cublasGemmStridedBatched");
}

template <class T>
void multiply_symmetric(Queue& queue, const DenseCall& call, const DeviceOperands& operands) {
    const Gemm& sizes = call.sizes;
    const bool conjugates = call.form.hermitian && !is_real_number<T>;
    const auto update = [&](auto routine, auto alpha, auto beta) {
        check(routine(blas_of(queue), fill_of(call.form),
                      operation(sizes.transpose_a, sizes.transpose_a && conjugates), narrow<int>(sizes.n),
                      narrow<int>(sizes.k), &alpha, first_of<T>(operands.a), narrow<int>(operands.a.stride),
                      &beta, first_of<T>(operands.c), narrow<int>(operands.c.stride)),
              conjugates ? "cublasHerk" : "cublasSyrk");
    };
    if (conjugates) {
        update(of_type<T>(cublasSsyrk, cublasDsyrk, cublasCherk, cublasZherk), sizes.alpha.as<RealOf<T>>(),
               sizes.beta.as<RealOf<T>>());
    } else {
        update(of_type<T>(cublasSsyrk, cublasDsyrk, cublasCsyrk, cublasZsyrk), sizes.alpha.as<T>(),
               sizes.beta.as<T>());
    }
}

template <class T>
void solve(Queue& queue, const DenseCall& call, const DeviceOperands& operands) {
    const Gemm& sizes = call.sizes;
    const auto alpha = sizes.alpha.as<T>();
    check(of_type<T>(cublasStrsm, cublasDtrsm, cublasCtrsm, cublasZtrsm)(
              blas_of(queue), call.form.on_right ? CUBLAS_SIDE_RIGHT : CUBLAS_SIDE_LEFT, fill_of(call.form),
              operation(sizes.transpose_a, sizes.conjugate_a),
              call.form.unit_diagonal ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, narrow<int>(sizes.m),
              narrow<int>(sizes.n), &alpha, first_of<T>(operands.a), narrow<int>(operands.a.stride),
              first_of<T>(operands.c), narrow<int>(operands.c.stride)),
          "cublasTrsm");
}

template <class T>
void unpack_reflectors(Queue& queue, const DenseCall& call, const DeviceOperands& operands) {
    const auto parts_of = [](const DeviceMatrix& matrix) {
        return reinterpret_cast<RealOf<T>*>(first_of<T>(matrix));
    };
    check(launch_reflectors(narrow<int>(call.sizes.n), element_parts(call.sizes.precision),
                            parts_of(operands.a), operands.a.stride, parts_of(operands.b),
                            parts_of(operands.c), operands.c.stride, stream_of(queue)),
          "launching the unpacking of reflectors");
}

class CudaDense final : public AcceleratorDense {
public:
    explicit CudaDense(Gpu gpu)
        : gpu_(std::move(gpu)), watchdog_(watchdog_of(gpu_.card, gpu_.multiprocessors)) {}

    std::string obstacle(Routine routine) override { return needs_solver(routine) ? solver_obstacle() : ""; }

    std::unique_ptr<Queue> make_urgent_queue() override {
        select(gpu_.card);
        int least = 0;
        int greatest = 0;
        check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "cudaDeviceGetStreamPriorityRange");
        return create_queue(gpu_, QueueUse::compute, greatest);
    }

    std::int64_t scratch_bytes(const DenseCall& call, const DeviceOperands& operands) override {
        return needs_solver(call.routine) ? solver().scratch_bytes(call, operands) : 0;
    }

    void enqueue(Queue& queue, const DenseCall& call, const DeviceOperands& operands) override {
        select(gpu_.card);
        watchdog_.cut(call, operands, [&](const DenseCall& piece, const DeviceOperands& parts) {
            with_cuda_type(piece.sizes.precision, [&]<class T>(T) { enqueue_in<T>(queue, piece, parts); });
        });
    }

private:
    Solver& solver() {
        select(gpu_.card);
        return solver_ ? *solver_ : solver_.emplace();
    }

    template <class T>
    void enqueue_in(Queue& queue, const DenseCall& call, const DeviceOperands& operands) {
        const DeviceMatrix& c = operands.c;
        if (needs_solver(call.routine)) {
            solver().enqueue(queue, call, operands);
        } else if (call.routine == Routine::permute) {
            const moves::PermuteLaunch launch = moves::launch_for(call.axes, move_group_size);
            check(Moves<T>::permute(first_of<T>(operands.a), first_of<T>(c), launch.walk, launch.tiled,
                                    narrow<int>(launch.groups), stream_of(queue)),
                  "launching a permutation");
        } else if (call.routine == Routine::swap_rows) {
            moves::for_each_swap_launch(call.sizes, move_group_size, [&](auto groups, int first, int count) {
                check(Moves<T>::swap(first_of<T>(c), c.stride, narrow<int>(call.sizes.m),
                                     narrow<int>(call.sizes.n), first_of<int>(operands.a), first, count,
                                     narrow<int>(groups), stream_of(queue)),
                      "launching row swaps");
            });
        } else if (call.routine == Routine::solve) {
            solve<T>(queue, call, operands);
        } else if (call.routine == Routine::symmetric) {
            multiply_symmetric<T>(queue, call, operands);
        } else if (call.routine == Routine::reflectors) {
            unpack_reflectors<T>(queue, call, operands);
        } else if (call.batch > 1) {
            multiply_batch<T>(queue, call, operands);
        } else {
            queue.gemm(call.sizes, operands);
        }
    }

    Gpu gpu_;
    Watchdog watchdog_;
    std::optional<Solver> solver_;
};

} // namespace

std::shared_ptr<AcceleratorDense> make_kit(const Gpu& gpu) {
    return std::make_shared<CudaDense>(gpu);
}

} // namespace splitpoint::kernels::cuda::dense
