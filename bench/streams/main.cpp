#include "bench/engine/lab.hpp"
#include "engine/core/plan/workloads/small_batch.hpp"
#include "engine/core/statistics/statistics.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/runtime/execute/clock.hpp"
#include "engine/worker/measure/admission.hpp"
#include "kernels/api/streaming.hpp"

#include <fmt/core.h>

namespace splitpoint::bench {
namespace {

const DeviceInfo& accelerator_of(const Lab& lab) {
    const auto found = std::ranges::find(lab.hardware().devices, lab.device(), &DeviceInfo::id);
    if (found == lab.hardware().devices.end()) {
        throw std::runtime_error("there is no device " + in_quotes(lab.device()));
    }
    return *found;
}

bool has_gpu(const Lab& lab) {
    return !accelerator_of(lab).shares_cpu_cores;
}

/// A GPU's target says nothing of a device on the CPU's cores.
void print_ratio(const Lab& lab, double ratio, std::string (*judge)(double, double), double target) {
    fmt::print("{}\n", has_gpu(lab) ? judge(ratio, target) : fmt::format("{:.2f}x", ratio));
}

/// Times two things in turn, and returns how many times faster the first is.
double race(const char* name, const Timer& ours, const char* rival_name, const Timer& rival) {
    const auto [ours_s, rival_s] = in_turn(ours, rival);
    fmt::print("  {} {}, {} {}: ", name, format_seconds(ours_s), rival_name, format_seconds(rival_s));
    return rival_s / ours_s;
}

void gemv_split(Lab& lab) {
    const std::int64_t side = has_gpu(lab) ? 16384 : 4096;
    fmt::print("\n== gemv at {}, pinned\n", side);
    const Plan plan{
        .goal = Goal::find, .workload = "gemv", .sizes = {{side, side}}, .devices = {"cpu", lab.device()}};
    std::vector<Point> splits = lab.run(plan).points;
    std::erase_if(splits, [](const Point& point) {
        return !is_usable(point) || std::ranges::min(point.setting.shares) == 0;
    });
    const auto time_of = [](const Point& point) { return point.timing->median_s; };
    if (splits.empty()) {
        throw std::runtime_error("find measured no split");
    }
    // The split that find chose is timed afresh, so that being chosen cannot flatter it.
    const Setting best = std::ranges::min(splits, {}, time_of).setting;
    Stand stand(lab, plan);
    const std::array singles{stand.timer({.shares = {1, 0}}), stand.timer({.shares = {0, 1}})};
    const auto [cpu_s, accelerator_s] = in_turn(singles[0], singles[1]);
    fmt::print("  cpu {} on {} threads, {} {}; find gives it {:.1f}%\n", format_seconds(cpu_s),
               stand.machine().threads(), lab.device(), format_seconds(accelerator_s), 100 * best.shares[1]);
    const double gain =
        race("split", stand.timer(best), "the better device", singles.at(cpu_s < accelerator_s ? 0 : 1));
    print_ratio(lab, gain, at_least, 1.3);
}

void resident_matvec(Lab& lab) {
    Plan plan{.workload = "small-matvec",
              .sizes = {{10}},
              .devices = {lab.device()},
              .memory = MemoryMode::resident};
    if (!has_gpu(lab)) {
        kinds::vectors.set(plan, 2000);
    }
    fmt::print("\n== small-matvec, {} x {} of order 10, resident on {}\n", kinds::batch.of(plan),
               kinds::vectors.of(plan), lab.device());
    Stand stand(lab, plan);
    const Timer ours = stand.timer({.shares = {1}});
    if (lab.device().starts_with("cuda:")) {
        const Timer cublas = stand.timer({.strategy = Strategy::cublas, .shares = {1}});
        fmt::print("{}\n", at_least(race("ours", ours, "batched cuBLAS", cublas), 1.5));
    }
    execute::Station& station = *stand.machine()[0].station;
    const auto kit = station.accelerator().make_streaming();
    const Timer copy = [&] {
        kernels::Queue& queue = station.queue(schedule::Lane::compute);
        const double start_s = execute::now_s();
        kit->copy(queue, *station.buffer(1), *station.buffer(2),
                  kinds::batch.of(plan) * kinds::vectors.of(plan) * plan.sizes[0].m *
                      element_bytes(plan.precision));
        queue.finish();
        return execute::now_s() - start_s;
    };
    print_ratio(lab, 1 / race("ours", ours, "copying the same bytes", copy), at_most, 1.15);
}

void cpu_matvec(Lab& lab) {
    Plan plan{.workload = "small-matvec", .sizes = {{10}}, .devices = {"cpu"}};
    kinds::vectors.set(plan, 5000);
    Stand stand(lab, plan);
    fmt::print("\n== small-matvec, {} x {} of order 10, on {} CPU threads\n", kinds::batch.of(plan),
               kinds::vectors.of(plan), stand.machine().threads());
    fmt::print("{:.2f}x\n", race("ours", stand.timer({.shares = {1}}), "OpenBLAS gemm",
                                 stand.timer({.strategy = Strategy::openblas, .shares = {1}})));
}

void chains(Lab& lab, const std::string& device) {
    Plan plan{.workload = "small-chain", .sizes = {{10}}, .devices = {device}};
    const bool on_cpu = device == "cpu";
    Stand stand(lab, plan);
    fmt::print("\n== small-chain, {} x {} steps of order 10, on {}\n", kinds::batch.of(plan),
               kinds::chain_steps.of(plan),
               on_cpu ? fmt::format("{} CPU threads", stand.machine().threads()) : device);
    for (const Method method : {Method::stepping, Method::squaring, Method::eigen}) {
        if (on_cpu || method != Method::eigen) {
            std::vector<double> times(9);
            std::ranges::generate(times, stand.timer({.shares = {1}, .method = method}));
            fmt::print("  {} {}, error {:.1e}\n", name_of(method), format_seconds(analysis::median(times)),
                       stand.last_error());
        }
    }
    if (on_cpu || device.starts_with("cuda:")) {
        const Timer rival =
            stand.timer({.strategy = on_cpu ? Strategy::openblas : Strategy::cublas, .shares = {1}});
        const double gain = race("stepping", stand.timer({.shares = {1}}),
                                 on_cpu ? "a loop of OpenBLAS gemv" : "a graph of cuBLAS calls", rival);
        fmt::print("{}\n", at_least(gain, on_cpu ? 4 : 25));
    }
}

/// A section that fails does not keep the others from running. Returns whether all ran.
bool print_all(Lab& lab) {
    fmt::print("cpu: {}\n{}: {}\n", lab.hardware().cpu.model, lab.device(), accelerator_of(lab).name);
    if (!has_gpu(lab)) {
        fmt::print(
            "It shares the CPU's cores, so two sizes are smaller, and only the CPU's target applies.\n");
    }
    const std::array<std::function<void(Lab&)>, 5> sections{gemv_split, resident_matvec,
                                                            [](Lab& own) { chains(own, own.device()); },
                                                            cpu_matvec, [](Lab& own) { chains(own, "cpu"); }};
    bool all_ran = true;
    for (const auto& section : sections) {
        try {
            section(lab);
        } catch (const std::exception& error) {
            fmt::print("  FAILED: {}\n", error.what());
            all_ran = false;
        }
    }
    return all_ran;
}

} // namespace
} // namespace splitpoint::bench

int main(int argc, char** argv) {
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        std::fputs("Usage: bench-streams [DEVICE]\n"
                   "Prints the ratios of gemv, small-matvec and small-chain in f64, with their targets.\n",
                   stderr);
        return 2;
    }
    try {
        std::setvbuf(stdout, nullptr, _IOLBF, 0);
        splitpoint::bench::Lab lab(argc == 2 ? argv[1] : "", 0);
        return splitpoint::bench::print_all(lab) ? 0 : 1;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "bench-streams: %s\n", error.what());
        return 1;
    }
}
