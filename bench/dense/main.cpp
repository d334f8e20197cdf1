#include "bench/engine/lab.hpp"
#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/contraction.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/statistics/statistics.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/results/analysis/bottleneck.hpp"
#include "engine/results/analysis/prediction.hpp"
#include "engine/results/analysis/trends.hpp"

#include <fmt/core.h>

#include <cmath>

namespace splitpoint::bench {
namespace {

class DenseBench {
public:
    explicit DenseBench(const std::string& device) : lab_(device, 0) {
        for (const DeviceInfo& info : lab_.hardware().devices) {
            if (info.id == "cpu" || info.id == lab_.device()) {
                fmt::print("{}: {}; {}\n", info.id, info.name, info.library);
                has_gpu_ = has_gpu_ || is_gpu(info);
            }
        }
    }

    void against_cusolver(const std::string& workload, double target) {
        if (!lab_.device().starts_with("cuda:")) {
            fmt::print("\n== {} against cuSOLVER needs a CUDA device\n", workload);
            return;
        }
        const Run run = measure(workload + " from pinned memory, against cuSOLVER with whole-matrix copies",
                                {.workload = workload,
                                 .sizes = {{16384}},
                                 .devices = {"cpu", lab_.device()},
                                 .strategies = {Strategy::static_split, Strategy::cusolver},
                                 .shares = {{1}},
                                 .methods = {Method::local_panels, Method::cpu_panels},
                                 .blocks = {512, 256, 1024}});
        fmt::print("  {}\n", at_least(gain_over(run, Strategy::cusolver), target));
    }

    /// Of `syrk`, `trsm`, `solve` and `qr`.
    void against_vendor(const std::string& workload) {
        const Strategy vendor = find_kind(workload)->strategies.at(1);
        if (!find_baseline(vendor)->runs_on(lab_.device())) {
            fmt::print("\n== {} against {} needs {}\n", workload, name_of(vendor),
                       find_baseline(vendor)->needs);
            return;
        }
        const Run run =
            measure(workload + " from pageable memory, against one library call with whole-matrix copies",
                    {.workload = workload,
                     .sizes = parse_sizes(has_gpu_ ? "16384" : "1024"),
                     .devices = {lab_.device()},
                     .strategies = {Strategy::static_split, vendor},
                     .memory = MemoryMode::pageable,
                     .blocks = has_gpu_ ? std::vector{512, 256, 1024} : std::vector{64}});
        const double gain = gain_over(run, vendor);
        fmt::print("  {}\n", has_gpu_ ? at_least(gain, 2) : fmt::format("{:.2f}x", gain));
    }

    /// Of `eigh` and `svd`.
    void crossover(const std::string& workload) {
        if (!lab_.device().starts_with("cuda:")) {
            fmt::print("\n== {} on a GPU needs a CUDA device\n", workload);
            return;
        }
        const Run run = measure(workload + " from pageable memory, on the CPU and on the GPU",
                                {.workload = workload,
                                 .sizes = parse_sizes("64,128,256,512,1024,2048"),
                                 .devices = {"cpu", lab_.device()},
                                 .memory = MemoryMode::pageable});
        fmt::print("  {}\n", analysis::crossover_of(run).value_or(analysis::Crossover()).sentence);
    }

    void against_lapack(const std::string& workload) {
        const Run run = measure(workload + " on the CPU alone, against one LAPACK call",
                                {.workload = workload,
                                 .sizes = parse_sizes(has_gpu_ ? "4096" : "2048"),
                                 .devices = {"cpu"},
                                 .strategies = {Strategy::static_split, Strategy::lapack},
                                 .methods = {Method::local_panels}});
        fmt::print("  {:.2f}x\n", gain_over(run, Strategy::lapack));
    }

    void contraction_against_plain(const std::string& workload) {
        const Run run = measure("acbd,cdef->aebf, against copy, contract, copy",
                                {.workload = workload,
                                 .sizes = {{has_gpu_ ? 80 : 20}},
                                 .devices = {lab_.device()},
                                 .strategies = {Strategy::static_split, Strategy::plain},
                                 .options = {kinds::expression.is("acbd,cdef->aebf")}});
        fmt::print("  {:.2f}x\n", gain_over(run, Strategy::plain));
    }

    void model_against_points(const std::string& workload) {
        const Run run = measure("The model of " + workload + ", against its points",
                                {.workload = workload,
                                 .sizes = {{has_gpu_ ? 4096 : 1024}},
                                 .devices = {"cpu", lab_.device()},
                                 .shares = {{0}, {0.25}, {0.5}, {0.75}, {0.9}, {1}},
                                 .methods = {Method::local_panels},
                                 .blocks = {has_gpu_ ? 256 : 64}});
        std::vector<double> errors;
        for (const Point& point : run.points) {
            const auto& model = run.studies.at(0).model;
            const auto predicted_s =
                model ? analysis::predict(*model, point.setting.shares[1]) : std::nullopt;
            if (is_usable(point) && predicted_s) {
                errors.push_back(std::abs(*predicted_s / point.timing->median_s - 1));
            }
        }
        if (errors.empty()) {
            throw std::runtime_error("there is no model");
        }
        fmt::print("  median error {:.0f}%\n", 100 * analysis::median(errors));
    }

private:
    /// Prints each point with the time for which its lanes were busy, which shows what is left unhidden.
    Run measure(const std::string& title, Plan plan) {
        fmt::print("\n== {}, at {}\n", title, spell_sizes(plan.sizes));
        plan.samples = 7;
        Run run = lab_.run(plan);
        for (const Point& point : run.points) {
            if (!is_usable(point)) {
                fmt::print("  {}: {}\n", format_setting(point.setting), point.message);
                continue;
            }
            fmt::print("  {}{}: {}, {}, error {:.0e}; busy",
                       plan.sizes.size() > 1 ? format_shape(point.setting.shape) + ", " : "",
                       format_setting(point.setting), format_seconds(point.timing->median_s),
                       format_gflops(point.timing->gflops), point.error.value_or(0));
            for (const analysis::Lane& lane : analysis::lanes_of(point.timeline)) {
                constexpr std::array names{"cpu", "up", "compute", "down"};
                fmt::print(" {} {}", names.at(static_cast<int>(lane.activity)), format_seconds(lane.busy_s));
            }
            fmt::print("\n");
        }
        return run;
    }

    static double gain_over(const Run& run, Strategy baseline) {
        const Point* ours = fastest(run, Strategy::static_split);
        const Point* theirs = fastest(run, baseline);
        if (ours == nullptr || theirs == nullptr) {
            throw std::runtime_error("one side of the ratio was skipped");
        }
        return theirs->timing->median_s / ours->timing->median_s;
    }

    Lab lab_;
    bool has_gpu_ = false;
};

/// Those of the named workloads, or else all. A section that fails does not keep the others from running.
int run_dense_sections(const std::string& device, const std::vector<std::string>& workloads) {
    DenseBench bench(device);
    int status = 0;
    const auto attempt = [&](const std::string& workload, auto section, auto... arguments) {
        try {
            if (workloads.empty() || std::ranges::count(workloads, workload) > 0) {
                (bench.*section)(workload, arguments...);
            }
        } catch (const std::exception& error) {
            fmt::print("  FAILED: {}\n", error.what());
            status = 1;
        }
    };
    attempt("cholesky", &DenseBench::against_cusolver, 1.8);
    attempt("lu", &DenseBench::against_cusolver, 1.1);
    for (const char* workload : {"syrk", "trsm", "solve", "qr"}) {
        attempt(workload, &DenseBench::against_vendor);
    }
    for (const char* workload : {"cholesky", "lu", "solve", "qr"}) {
        attempt(workload, &DenseBench::against_lapack);
    }
    attempt("eigh", &DenseBench::crossover);
    attempt("svd", &DenseBench::crossover);
    attempt("contraction", &DenseBench::contraction_against_plain);
    attempt("lu", &DenseBench::model_against_points);
    return status;
}

} // namespace
} // namespace splitpoint::bench

int main(int argc, char** argv) {
    std::vector<std::string> workloads;
    std::string device;
    for (const std::string argument : std::span(argv + 1, argc - 1)) {
        if (splitpoint::find_kind(argument) != nullptr) {
            workloads.push_back(argument);
        } else if (device.empty() && !argument.starts_with('-')) {
            device = argument;
        } else {
            std::fputs(
                "Usage: bench-dense [DEVICE] [WORKLOAD...]\nTimes cholesky, lu, qr, solve, syrk, trsm, eigh, "
                "svd and contraction in f64 beside their baselines.\n",
                stderr);
            return 2;
        }
    }
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    try {
        return splitpoint::bench::run_dense_sections(device, workloads);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench-dense: %s\n", error.what());
        return 1;
    }
}
