#pragma once

#include "engine/core/types/shape.hpp"
#include "kernels/api/device_id.hpp"
#include "kernels/api/precision.hpp"
#include "kernels/api/scalar.hpp"

#include <map>
#include <string>
#include <variant>
#include <vector>

namespace splitpoint {

using kernels::cpu_id;
using kernels::device_kind;
using kernels::DeviceKind;
using kernels::is_cpu;
using kernels::Precision;
using kernels::Scalar;

enum class Goal {
    sweep,    ///< Measure every listed share.
    find,     ///< Search for the best share between two devices.
    multiply, ///< Compute one product of the user's files, at the one listed share, and write it.
    probe,    ///< Measure the devices themselves. Only the name, devices, threads and probes count.
};

enum class Strategy {
    static_split,    ///< Fixed shares, each accelerator pipelined.
    dynamic,         ///< Devices take chunks from a shared queue.
    plain,           ///< Baseline: copy, multiply, copy, on the first accelerator alone.
    cublasxt,        ///< Baseline: cuBLASXt at its best tile size, on the first CUDA device alone.
    cublas,          ///< Baseline: batched cuBLAS, or a graph of its calls, on the first CUDA device alone.
    cusolver,        ///< Baseline: cuSOLVER with whole-matrix copies, on the first CUDA device alone.
    openblas,        ///< Baseline: a loop of OpenBLAS calls, on the CPU alone.
    lapack,          ///< Baseline: one LAPACK call, on the CPU alone.
    cublas_emulated, ///< Baseline: as `plain`, with cuBLAS's own emulation, on the first CUDA device alone.
};

/// One of several ways to the same result. A workload's kind lists those that it has.
enum class Method { none, stepping, squaring, eigen, local_panels, cpu_panels, gpu_panels, native, emulated };

enum class MemoryMode { pinned, pageable, resident };

/// The order in which devices are started, relative to Plan::devices.
enum class LaunchOrder { listed, reversed };

/// A division of the work as the user gave it: one number, the second device's fraction (the other devices
/// divide the rest evenly), or one fraction for each device, adding up to 1.
using Shares = std::vector<double>;

using OptionValue = std::variant<bool, std::int64_t, Scalar, std::string>;

/// What to measure. Zero and empty leave the choice to the worker, which reports the devices, threads and
/// sizes that it chose in the plan that is stored with the run.
struct Plan {
    std::string name;
    Goal goal = Goal::sweep;
    std::string workload = "gemm";
    Precision precision = Precision::f64;
    std::vector<Shape> sizes;
    std::vector<std::string> devices;

    std::vector<Strategy> strategies{Strategy::static_split};
    int steps = 16; ///< Shares 0/steps to steps/steps, when `shares` is empty.
    std::vector<Shares> shares;
    std::vector<int> chunks{16, 64, 256, 1024};
    std::vector<LaunchOrder> launch_orders{LaunchOrder::listed};

    MemoryMode memory = MemoryMode::pinned;
    std::int64_t device_memory_bytes = 0; ///< Cap for each accelerator.
    int threads = 0;

    int samples = 0; ///< A fixed count for each point, in place of the stopping rule below.
    double tolerance =
        0.02;             ///< A point is done when its interval's half-width is this fraction of its median,
    double budget_s = 10; ///< or when its size has had this much sampling time.
    std::uint64_t seed = 1;
    bool reuse = false; ///< Also measure how many products repay one upload.

    /// The workload's own, by key, where they differ from their defaults. Its kind declares and reads them.
    std::map<std::string, OptionValue, std::less<>> options;
    std::vector<Method> methods; ///< Empty for all that the workload has.
    std::vector<int> blocks;     ///< Block sizes; empty for the workload's own.

    std::vector<std::string> probes; ///< Groups of probes; empty for the default set.
    double sustain_s = 0;            ///< How long the sustained probe loads each device; 0 for not at all.

    std::string a_file; ///< The user's own operands, all or none. They set the size.
    std::string b_file;
    std::string output_file; ///< For Goal::multiply.

    bool operator==(const Plan&) const = default;
};

} // namespace splitpoint
