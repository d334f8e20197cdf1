#include "kernels/api/backend.hpp"

#include "kernels/cpu/blas.hpp"
#include "kernels/cpu/blas_threads.hpp"
#include "kernels/cpu/dense/kit.hpp"
#include "kernels/cpu/describe.hpp"
#include "kernels/cpu/emulation/kit.hpp"
#include "kernels/cpu/probes/kit.hpp"
#include "kernels/cpu/streaming/kit.hpp"
#include "kernels/cpu/widened_gemm.hpp"

namespace splitpoint::kernels::cpu {
namespace {

class BlasProcessor final : public Processor {
public:
    void set_threads(int threads) override {
        set_blas_threads(threads);
        threads_ = threads;
    }

    void prepare(const Gemm& call) override {
        if (needs_widening(call)) {
            widened_.prepare(call);
        }
    }

    void gemm(const Gemm& call, const HostOperands& operands) override {
        if (needs_widening(call)) {
            widened_.run(call, operands, threads_);
        } else {
            blas_gemm(call, operands);
        }
    }

    Precision computes_in(Precision precision) const override {
        return precision == Precision::f64 || is_complex(precision) ? precision : Precision::f32;
    }

    std::shared_ptr<ProcessorProbes> make_probes() override { return probes::make_kit(*this); }
    std::shared_ptr<ProcessorStreaming> make_streaming() override { return streaming::make_kit(*this); }
    std::shared_ptr<ProcessorDense> make_dense() override { return dense::make_kit(*this); }
    std::shared_ptr<ProcessorEmulation> make_emulation() override { return emulation::make_kit(); }

private:
    static bool needs_widening(const Gemm& call) { return element_bytes(call.precision) == 2; }

    int threads_ = 1;
    WidenedGemm widened_;
};

class CpuBackend final : public Backend {
public:
    std::vector<DeviceInfo> devices() override { return {describe_cpu()}; }

    Device open(std::size_t index) override {
        return {.info = devices().at(index), .processor = std::make_unique<BlasProcessor>()};
    }
};

Backend& instance() {
    static CpuBackend backend;
    return backend;
}

} // namespace

extern "C" const BackendEntry splitpoint_backend{backend_interface_version, instance};

} // namespace splitpoint::kernels::cpu
