#include "engine/library/api/shared_cpu.hpp"

#include "engine/library/api/process.hpp"
#include "engine/runtime/detect/detect.hpp"
#include "engine/runtime/detect/topology.hpp"
#include "kernels/api/dense.hpp"
#include "kernels/api/device_id.hpp"
#include "kernels/loader/backends.hpp"
#include "kernels/loader/blas_kernel.hpp"
#include "kernels/loader/open_library.hpp"

#include <pthread.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>

namespace splitpoint::library {
namespace {

/// OpenBLAS ends its threads at a fork, and a call that is under way would wait for them for ever.
pthread_rwlock_t fork_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
std::atomic<int> blas_calls = 0;
std::atomic<kernels::Processor*> first_processor = nullptr;
/// The process that is loading the module. A child that is forked meanwhile has only half of it.
std::atomic<pid_t> loading_process = 0;

class InsideBlas {
public:
    InsideBlas() {
        pthread_rwlock_rdlock(&fork_gate);
        ++blas_calls;
    }
    InsideBlas(const InsideBlas&) = delete;
    InsideBlas& operator=(const InsideBlas&) = delete;

    ~InsideBlas() {
        --blas_calls;
        pthread_rwlock_unlock(&fork_gate);
    }
};

class SharedDense final : public kernels::ProcessorDense {
public:
    explicit SharedDense(std::shared_ptr<kernels::ProcessorDense> kit) : kit_(std::move(kit)) {}

    void run(const kernels::DenseCall& call, const kernels::DeviceOperands& operands) override {
        const InsideBlas inside;
        kit_->run(call, operands);
    }

private:
    std::shared_ptr<kernels::ProcessorDense> kit_;
};

class SharedProcessor final : public kernels::Processor {
public:
    explicit SharedProcessor(std::unique_ptr<kernels::Processor> own) : own_(std::move(own)) {}

    void set_threads(int /*threads*/) override {}
    void prepare(const kernels::Gemm& call) override { own_->prepare(call); }

    void gemm(const kernels::Gemm& call, const kernels::HostOperands& operands) override {
        const InsideBlas inside;
        own_->gemm(call, operands);
    }

    kernels::Precision computes_in(kernels::Precision precision) const override {
        return own_->computes_in(precision);
    }

    std::shared_ptr<kernels::ProcessorDense> make_dense() override {
        return std::make_shared<SharedDense>(own_->make_dense());
    }

private:
    std::unique_ptr<kernels::Processor> own_;
};

/// What an OpenBLAS that is new to the process should start with, where the user has not said.
std::vector<std::string> openblas_variables() {
    std::vector<std::string> variables;
    if (const std::string kernel = kernels::blas_kernel_to_set(); !kernel.empty()) {
        variables.push_back("OPENBLAS_CORETYPE=" + kernel);
    }
    const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
    if (std::ranges::none_of(std::array{"OPENBLAS_NUM_THREADS", "GOTO_NUM_THREADS", "OMP_NUM_THREADS"},
                             is_set)) {
        machine_topology(Process::users); // Before anything else asks for it.
        variables.push_back("OPENBLAS_NUM_THREADS=" + std::to_string(detect_cpu().usable_cores));
    }
    if (!is_set("OPENBLAS_THREAD_TIMEOUT")) {
        variables.emplace_back("OPENBLAS_THREAD_TIMEOUT=22"); // Idle threads would slow the staging ones.
    }
    return variables;
}

/// setenv could free the list while another thread reads it. So a longer list stands in for a moment, and is
/// never freed.
void load_module_with(std::vector<std::string> variables) {
    struct StandIn {
        std::vector<std::string> added;
        std::vector<char*> list;
    };
    static auto* const stand_in = new StandIn{std::move(variables)};
    char** const original = environ;
    if (stand_in->list.empty()) {
        for (std::string& variable : stand_in->added) {
            stand_in->list.push_back(variable.data());
        }
        for (char** entry = original; entry != nullptr && *entry != nullptr; ++entry) {
            stand_in->list.push_back(*entry);
        }
        stand_in->list.push_back(nullptr);
    }
    const std::filesystem::path file = own_folder() / "splitpoint-cpu.so";
    environ = stand_in->list.data();
    const kernels::OpenedLibrary opened = kernels::open_library(file, nullptr);
    // If another thread has set a variable meanwhile, the original list may be gone.
    if (environ == stand_in->list.data()) {
        environ = original;
    }
    if (opened.handle == nullptr) {
        throw kernels::DeviceError("the CPU's module, which needs OpenBLAS, cannot be loaded: " +
                                   opened.failure);
    }
}

kernels::Device open_loaded_cpu() {
    kernels::Device device = kernels::Backends(own_folder()).open(kernels::cpu_id);
    device.processor = std::make_unique<SharedProcessor>(std::move(device.processor));
    return device;
}

} // namespace

kernels::Device open_shared_cpu() {
    if (first_processor == nullptr) {
        if (loading_process != 0 && loading_process != getpid()) {
            throw kernels::DeviceError("this process was forked while its parent was loading OpenBLAS");
        }
        loading_process = getpid();
        load_module_with(openblas_variables());
        std::unique_ptr<kernels::Processor> processor = open_loaded_cpu().processor;
        // Later than OpenBLAS's handlers, so that the first of these runs before them.
        pthread_atfork([] { pthread_rwlock_wrlock(&fork_gate); }, [] { pthread_rwlock_unlock(&fork_gate); },
                       [] { fork_gate = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP; });
        first_processor = processor.release();
    }
    return open_loaded_cpu();
}

kernels::Processor* shared_processor() {
    return first_processor;
}

bool is_shared_cpu_busy() {
    return blas_calls > 0;
}

} // namespace splitpoint::library
