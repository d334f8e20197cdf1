#include "bench/engine/sections.hpp"

#include "engine/core/plan/expand.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace splitpoint::bench {
namespace {

/// Ours, with all of the work on the accelerator, sampled in turn with the baselines.
struct Race {
    Point ours;
    std::optional<Point> plain;
    std::optional<Point> vendor;

    double gain_over(const std::optional<Point>& peer) const {
        return peer->timing->median_s / ours.timing->median_s;
    }
    double gain() const { return vendor ? std::min(gain_over(plain), gain_over(vendor)) : gain_over(plain); }
};

Race race(Lab& lab, Plan plan) {
    plan.strategies.push_back(Strategy::plain);
    if (lab.device().starts_with("cuda")) {
        plan.strategies.push_back(Strategy::cublasxt);
    }
    const Run run = lab.run(plan);
    const auto point_of = [&](Strategy strategy) {
        const Point* point = fastest(run, strategy);
        return point == nullptr ? std::nullopt : std::optional(*point);
    };
    if (!point_of(Strategy::static_split) || !point_of(Strategy::plain)) {
        throw std::runtime_error(run.points.at(1).message);
    }
    Race result{*point_of(Strategy::static_split), point_of(Strategy::plain), point_of(Strategy::cublasxt)};
    fmt::print("{:>16} {:>4}  ours {:>8} {:<10} plain {:>8}  cuBLASXt {:>8} tile {:<5} ",
               format_shape(plan.sizes[0]), name_of(plan.precision),
               format_seconds(result.ours.timing->median_s), name_of(result.ours.work[1].transfer),
               format_seconds(result.plain->timing->median_s),
               result.vendor ? format_seconds(result.vendor->timing->median_s) : "-",
               result.vendor ? result.vendor->tile : 0);
    return result;
}

/// Ours as a fraction of the library's rate on operands that are already on the device.
std::string against_resident(Lab& lab, const Point& ours, double target) {
    Plan plan = lab.plan(ours.setting.shape);
    plan.precision = ours.work.at(1).computes_in;
    plan.memory = MemoryMode::resident;
    const Point resident = lab.run(plan).points.at(0);
    if (!is_usable(resident)) {
        return resident.message;
    }
    return fmt::format("resident {}, of whose rate {}", format_seconds(resident.timing->median_s),
                       at_least(resident.timing->median_s / ours.timing->median_s, target));
}

/// A GPU at its power limit is faster after a pause, which the resident runs have while they upload. Sampled
/// in turn, both meet the same temperature.
std::string against_resident_in_turn(Lab& lab, Plan plan, double target) {
    Stand ours(lab, plan);
    plan.memory = MemoryMode::resident;
    Stand resident(lab, plan);
    const auto [ours_s, resident_s] =
        in_turn(ours.timer({.shares = {0, 1}}), resident.timer({.shares = {0, 1}}));
    return fmt::format("sampled in turn: ours {}, resident {}, of whose rate {}", format_seconds(ours_s),
                       format_seconds(resident_s), at_least(resident_s / ours_s, target));
}

/// The most host memory that the process has held since this was made, beyond what it held then.
class MemoryWatch {
public:
    MemoryWatch() {
        std::ofstream("/proc/self/clear_refs") << 5; // Resets the high-water mark.
        before_ = peak_bytes();
    }

    std::string beyond_operands(const Plan& plan) const {
        constexpr double gibibyte = 1 << 30;
        const auto extra =
            std::max<std::int64_t>(peak_bytes() - before_ - host_bytes(plan, plan.sizes[0]), 0);
        return fmt::format("host memory beyond the operands: {}, of 1 GiB {}", format_bytes(extra),
                           at_most(static_cast<double>(extra) / gibibyte, 1));
    }

private:
    static std::int64_t peak_bytes() {
        std::ifstream status("/proc/self/status");
        std::string word;
        while (status >> word && word != "VmHWM:") {
        }
        std::int64_t kibibytes = 0;
        status >> kibibytes;
        return kibibytes * 1024;
    }

    std::int64_t before_;
};

} // namespace

void pinned_against_peers(Lab& lab) {
    for (const Shape& shape : lab.sizes("2048,4096,8192,16384")) {
        const Race result = race(lab, lab.plan(shape));
        const double target = shape.m >= 8192 ? 1.6 : shape.m >= 4096 ? 1.4 : 1;
        fmt::print("\n{:>23}best peer {}, plain {}", "", at_least(result.gain(), target),
                   at_least(result.gain_over(result.plain), 1.25));
        fmt::print("{}\n",
                   result.vendor ? ", cuBLASXt " + at_least(result.gain_over(result.vendor), 1.5) : "");
        if (shape.m == 16384) {
            fmt::print("{:>23}{}\n", "", against_resident(lab, result.ours, 0.9));
            fmt::print("{:>23}{}\n", "", against_resident_in_turn(lab, lab.plan(shape), 0.9));
        }
    }
}

void shapes_against_peers(Lab& lab) {
    for (const Shape& shape :
         lab.sizes("256,257,320,384,512,768,1024,1025,4097,8191,65536x256x256,256x65536x256,"
                   "256x256x65536,16384x1024x1024,1024x16384x1024,8192x8192x256")) {
        Plan plan = lab.plan(shape);
        plan.budget_s = 0.5;
        fmt::print("{}\n", at_least(race(lab, plan).gain(), 1));
    }
}

void pageable_against_peers(Lab& lab) {
    for (const Shape& shape : lab.sizes("256,1024,2048,4096,8192,16384")) {
        Plan plan = lab.plan(shape);
        plan.memory = MemoryMode::pageable;
        const MemoryWatch watch;
        const double gain = race(lab, plan).gain();
        fmt::print("{}\n", shape.m >= 4096 ? at_least(gain, 3) : fmt::format("{:.2f}x", gain));
        if (shape.m == 16384) {
            fmt::print("{:>23}{}\n", "", watch.beyond_operands(plan));
        }
    }
}

void precisions_against_peers(Lab& lab) {
    const auto info = std::ranges::find(lab.hardware().devices, lab.device(), &DeviceInfo::id);
    for (const Precision precision : kinds::gemm().precisions) {
        Plan plan = lab.plan(lab.sizes("128,256,512,1024,2048,4096,8192").back());
        plan.precision = precision;
        plan.budget_s = 0.5;
        if (!is_complex(precision) && !info->unsupported.contains(precision)) {
            const Race result = race(lab, plan);
            fmt::print("{:.2f}x, error {:.1e}\n", result.gain(), result.ours.error.value());
        }
    }
}

void complex_against_peers(Lab& lab) {
    Plan plan = lab.plan(lab.sizes("512,1024,2048,4096,8192").back());
    plan.precision = Precision::c128;
    const Race result = race(lab, plan);
    fmt::print("\n{}, error {:.1e}. One of these two targets is enough:\nbest peer {}\n",
               format_gflops(result.ours.timing->gflops), result.ours.error.value(),
               at_least(result.gain(), 1.4));
    fmt::print("{}\n", against_resident(lab, result.ours, 0.9));
}

void out_of_core_against_resident(Lab& lab) {
    Plan plan = lab.plan(lab.sizes("512,1024,2048,4096,8192,16384,32768").back());
    const Shape& shape = plan.sizes[0];
    plan.device_memory_bytes = shape.m * shape.n * 4; // Half of C: 4 GiB at 32768.
    const MemoryWatch watch;
    const Point ours = lab.run(plan).points.at(0);
    const DeviceWork& work = ours.work.at(1);
    fmt::print("{} under a cap of {}: {}, using {}; moved {}, {:.2f}x the minimum\n{}\n", format_shape(shape),
               format_bytes(plan.device_memory_bytes), format_seconds(ours.timing.value().median_s),
               format_bytes(work.memory_bytes), format_bytes(work.uploaded_bytes + work.downloaded_bytes),
               static_cast<double>(work.uploaded_bytes + work.downloaded_bytes) / work.minimum_bytes,
               watch.beyond_operands(plan));
    fmt::print("{}\n", against_resident(lab, ours, 0.8));
}

} // namespace splitpoint::bench
