#include "kernels/cuda/queue.hpp"

#include "kernels/cuda/memory.hpp"
#include "kernels/cuda/poison.hpp"
#include "kernels/cuda/watchdog.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace splitpoint::kernels::cuda {
namespace {

class CudaEvent final : public Event {
public:
    explicit CudaEvent(bool timed) {
        cudaEvent_t event = nullptr;
        check(cudaEventCreateWithFlags(&event, timed ? cudaEventDefault : cudaEventDisableTiming),
              "cudaEventCreate");
        event_.reset(event);
    }

    static cudaEvent_t of(Event& event) { return static_cast<CudaEvent&>(event).event_.get(); }

    bool done() override {
        const cudaError_t status = cudaEventQuery(event_.get());
        if (status == cudaErrorNotReady) {
            return false;
        }
        check(status, "cudaEventQuery");
        return true;
    }

    void wait() override { check(cudaEventSynchronize(event_.get()), "cudaEventSynchronize"); }

    double seconds_since(Event& earlier) override {
        float milliseconds = 0;
        check(cudaEventElapsedTime(&milliseconds, of(earlier), event_.get()), "cudaEventElapsedTime");
        return milliseconds / 1e3;
    }

private:
    Handle<cudaEvent_t, cudaEventDestroy> event_;
};

struct Arithmetic {
    cudaDataType stored;
    cublasComputeType_t computed;
};

Arithmetic arithmetic_of(Precision precision) {
    switch (precision) {
    case Precision::f64:
        return {CUDA_R_64F, CUBLAS_COMPUTE_64F};
    case Precision::tf32:
        return {CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32};
    case Precision::f16:
        return {CUDA_R_16F, CUBLAS_COMPUTE_32F};
    case Precision::bf16:
        return {CUDA_R_16BF, CUBLAS_COMPUTE_32F};
    case Precision::f32:
        return {CUDA_R_32F, CUBLAS_COMPUTE_32F};
    case Precision::c64:
        return {CUDA_C_32F, CUBLAS_COMPUTE_32F};
    case Precision::c128:
        return {CUDA_C_64F, CUBLAS_COMPUTE_64F};
    case Precision::i32:
    case Precision::i8:
        break;
    }
    throw DeviceError("integers are never multiplied");
}

class CudaQueue final : public Queue {
public:
    CudaQueue(const Gpu& gpu, QueueUse use, int priority)
        : gpu_(gpu), watchdog_(watchdog_of(gpu.card, gpu.multiprocessors)),
          stream_(gpu.make_stream(priority)) {
        if (use == QueueUse::compute) {
            blas_ = gpu.make_blas(stream_.get());
            // Partial sums of a 16-bit product stay in f32.
            check(cublasSetMathMode(blas_.get(), CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION),
                  "cublasSetMathMode");
        }
    }

    void upload(const Copy& copy) override {
        move(address(copy.device, copy.element_bytes), copy.device.stride, copy.host.data, copy.host.stride,
             copy, cudaMemcpyHostToDevice);
    }

    void download(const Copy& copy) override {
        move(copy.host.data, copy.host.stride, address(copy.device, copy.element_bytes), copy.device.stride,
             copy, cudaMemcpyDeviceToHost);
    }

    void gemm(const Gemm& call, const DeviceOperands& operands) override {
        select(gpu_.card);
        watchdog_.cut(call, operands, std::bind_front(multiply, blas_.get()));
    }

    void poison(Buffer& buffer) override {
        select(gpu_.card);
        auto* words = reinterpret_cast<std::uint16_t*>(static_cast<CudaBuffer&>(buffer).data());
        check(launch_poison(words, buffer.bytes() / 2, stream_.get()), "launching a CUDA kernel");
    }

    void record(Event& event) override {
        select(gpu_.card);
        check(cudaEventRecord(CudaEvent::of(event), stream_.get()), "cudaEventRecord");
    }

    void wait_for(Event& event) override {
        select(gpu_.card);
        check(cudaStreamWaitEvent(stream_.get(), CudaEvent::of(event), 0), "cudaStreamWaitEvent");
    }

    void finish() override { check(cudaStreamSynchronize(stream_.get()), "cudaStreamSynchronize"); }

    cudaStream_t stream() const { return stream_.get(); }
    cublasHandle_t blas() const { return blas_.get(); }

private:
    void move(std::byte* to, std::int64_t to_stride, const std::byte* from, std::int64_t from_stride,
              const Copy& copy, cudaMemcpyKind kind) {
        select(gpu_.card);
        const std::int64_t element = copy.element_bytes;
        if (copy.rows == 1 || (to_stride == copy.columns && from_stride == copy.columns)) {
            check(cudaMemcpyAsync(to, from, copy.rows * copy.columns * element, kind, stream_.get()),
                  "cudaMemcpyAsync");
        } else if (std::max(to_stride, from_stride) * element > std::numeric_limits<int>::max()) {
            // Beyond the longest pitch that a strided copy takes.
            for (std::int64_t row = 0; row < copy.rows; ++row) {
                check(cudaMemcpyAsync(to + row * to_stride * element, from + row * from_stride * element,
                                      copy.columns * element, kind, stream_.get()),
                      "cudaMemcpyAsync");
            }
        } else {
            check(cudaMemcpy2DAsync(to, to_stride * element, from, from_stride * element,
                                    copy.columns * element, copy.rows, kind, stream_.get()),
                  "cudaMemcpy2DAsync");
        }
    }

    Gpu gpu_; ///< A slice must outlive its streams.
    Watchdog watchdog_;
    Stream stream_;
    Blas blas_;
};

} // namespace

void multiply(cublasHandle_t blas, const Gemm& call, const DeviceOperands& operands) {
    const auto [stored, computed] = arithmetic_of(call.precision);
    const std::int64_t element = element_bytes(call.precision);
    // A real product reads only the first half of each.
    const std::array in_f64{call.alpha.as<cuDoubleComplex>(), call.beta.as<cuDoubleComplex>()};
    const std::array in_f32{call.alpha.as<cuComplex>(), call.beta.as<cuComplex>()};
    const bool wide = computed == CUBLAS_COMPUTE_64F;
    const void* alpha = wide ? static_cast<const void*>(&in_f64.front()) : &in_f32.front();
    const void* beta = wide ? static_cast<const void*>(&in_f64.back()) : &in_f32.back();
    // cuBLAS is column-major, where the same memory holds the transposes: C' = B' A'.
    check(cublasGemmEx(blas, operation(call.transpose_b, call.conjugate_b),
                       operation(call.transpose_a, call.conjugate_a), narrow<int>(call.n),
                       narrow<int>(call.m), narrow<int>(call.k), alpha, address(operands.b, element), stored,
                       narrow<int>(operands.b.stride), address(operands.a, element), stored,
                       narrow<int>(operands.a.stride), beta, address(operands.c, element), stored,
                       narrow<int>(operands.c.stride), computed, CUBLAS_GEMM_DEFAULT),
          "cublasGemmEx");
}

std::unique_ptr<Queue> create_queue(const Gpu& gpu, QueueUse use, int priority) {
    return std::make_unique<CudaQueue>(gpu, use, priority);
}

cudaStream_t stream_of(Queue& queue) {
    return static_cast<CudaQueue&>(queue).stream();
}

cublasHandle_t blas_of(Queue& queue) {
    return static_cast<CudaQueue&>(queue).blas();
}

std::unique_ptr<Event> create_event(int device, bool timed) {
    select(device);
    return std::make_unique<CudaEvent>(timed);
}

} // namespace splitpoint::kernels::cuda
