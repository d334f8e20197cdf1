#include "bench/engine/sections.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/ops/gemm/baselines.hpp"
#include "engine/ops/gemm/problem.hpp"
#include "engine/ops/gemm/verifier.hpp"
#include "engine/results/analysis/bottleneck.hpp"
#include "engine/worker/measure/admission.hpp"

#include <fmt/core.h>

#include <list>

namespace splitpoint::bench {
namespace {

using ops::gemm::Emulation;

/// Several ways to one product on the accelerator. They share its operands, which take long to make.
class Contest {
public:
    Contest(Lab& lab, const Shape& shape, Precision precision)
        : lab_(lab), plan_{.precision = precision, .sizes = {shape}, .devices = {lab.device()}},
          operands_(plan_, shape, open_machine(0)),
          verifier_(operands_.product(), operands_.host(), ops::gemm::Data::random, plan_.seed,
                    machines_.back()->helpers()) {
        fmt::print("{} in {}\n", format_shape(shape), name_of(precision));
    }

    /// For the entries that follow. 0 is no cap.
    execute::Machine& open_machine(std::int64_t cap_bytes) {
        plan_.device_memory_bytes = cap_bytes;
        return *machines_.emplace_back(
            measure::open_machine(measure::admit(plan_, lab_.backends()), lab_.backends()));
    }

    void enter(const std::string& name, MemoryMode memory, const std::optional<Emulation>& emulation) {
        plan_.memory = memory;
        ops::Divider& divider =
            dividers_.emplace_back(ops::gemm::divider_of(operands_, plan_, *machines_.back(), emulation));
        admit(name, divider.prepare({.shares = {1}}), emulation ? emulation->accuracy : 0);
    }

    void enter_vendor(const std::string& name) {
        admit(name,
              ops::gemm::make_vendor_emulation_trial(dividers_.back(), (*machines_.back())[0],
                                                     {operands_.product(), operands_.host()}, true),
              0);
    }

    /// Both directions at once, with nothing to wait for. No product from host memory can be faster.
    void enter_copies() {
        execute::Unit& unit = (*machines_.back())[0];
        const std::shared_ptr<execute::Part> part = ops::gemm::copying_part(
            unit, {operands_.product(), operands_.host()}, {}, schedule::all_operands);
        names_.emplace_back("the copies alone");
        timers_.emplace_back([&unit, part] { return launch_alone(unit, *part).seconds; });
    }

    /// Samples all entries in turn, and returns how many times as fast as the first each is.
    std::vector<double> gains(std::size_t samples) {
        std::vector<double> times = in_turn(timers_, samples, 0);
        for (std::size_t index = 0; index < times.size(); ++index) {
            fmt::print("  {}: {}\n", names_[index], format_seconds(times[index]));
        }
        std::ranges::transform(times, times.begin(),
                               [first_s = times[0]](double seconds) { return first_s / seconds; });
        return times;
    }

private:
    /// Prints the time for which each lane is busy, which shows what is left unhidden.
    void admit(const std::string& name, const std::shared_ptr<ops::Trial>& trial, double accuracy) {
        trial->execute(ops::Purpose::check);
        const ops::Check check = verifier_.check(accuracy);
        if (check.fault) {
            throw std::runtime_error(name + ": " + *check.fault);
        }
        const ops::Execution trace = trial->execute(ops::Purpose::trace);
        const DeviceWork& work = trace.work.at(0);
        const Emulated emulated = work.emulated.value_or(Emulated{});
        fmt::print("  {}: error {:.1e}; {} emulated, {} moduli, {} on the device, {} up; in {}, busy", name,
                   check.error.value_or(0), format_share(emulated.fraction), emulated.moduli,
                   format_bytes(work.memory_bytes), format_bytes(work.uploaded_bytes),
                   format_seconds(trace.seconds));
        for (const analysis::Lane& lane : analysis::lanes_of(trace.timeline)) {
            fmt::print(" {} {}", name_of(lane.activity), format_seconds(lane.busy_s));
        }
        fmt::print("\n");
        names_.push_back(name);
        timers_.emplace_back([trial] { return trial->execute(ops::Purpose::sample).seconds; });
    }

    Lab& lab_;
    Plan plan_;
    std::vector<std::unique_ptr<execute::Machine>> machines_;
    ops::gemm::Operands operands_;
    ops::gemm::Verifier verifier_;
    std::list<ops::Divider> dividers_;
    std::vector<std::string> names_;
    std::vector<Timer> timers_;
};

Shape largest_up_to_16384(const Lab& lab) {
    return lab.sizes("512,1024,2048,4096,8192,16384").back();
}

} // namespace

void emulation_against_native(Lab& lab) {
    Contest contest(lab, largest_up_to_16384(lab), Precision::f64);
    contest.enter("native, resident", MemoryMode::resident, std::nullopt);
    contest.enter("emulated, resident", MemoryMode::resident, Emulation{});
    contest.enter("the same to 1e-7", MemoryMode::resident, Emulation{1e-7});
    contest.enter("emulated, pinned", MemoryMode::pinned, Emulation{});
    contest.enter("both methods, pinned", MemoryMode::pinned, Emulation{.may_mix = true});
    contest.enter_copies();
    try {
        contest.enter_vendor("cuBLAS's emulation, resident");
    } catch (const Unsuitable& error) {
        fmt::print("  {}\n", error.what());
    }
    const std::vector<double> gains = contest.gains(9);
    fmt::print("resident {}; to 1e-7 {}\npinned {}; with both methods {}\n", at_least(gains[1], 1.5),
               at_least(gains[2], 2.5), at_least(gains[3], 1.15), at_least(gains[4], 1.15));
    fmt::print("this link allows {:.3f}x\n", gains[5]);
    if (gains.size() > 6) {
        fmt::print("over cuBLAS's emulation {}\n", at_least(gains[1] / gains[6], 2.5));
    }
}

void complex_emulation_against_native(Lab& lab) {
    Contest contest(lab, largest_up_to_16384(lab), Precision::c128);
    contest.enter("native, resident", MemoryMode::resident, std::nullopt);
    contest.enter("emulated, resident", MemoryMode::resident, Emulation{});
    contest.enter("emulated, pinned", MemoryMode::pinned, Emulation{});
    const std::vector<double> gains = contest.gains(3);
    fmt::print("resident {}; pinned {:.3f}x\n", at_least(gains[1], 1.9), gains[2]);
}

void large_emulation_against_native(Lab& lab) {
    const Shape shape = lab.sizes("512,1024,2048,4096,8192,16384,32768").back();
    Contest contest(lab, shape, Precision::f64);
    contest.enter("native, resident", MemoryMode::resident, std::nullopt);
    contest.enter("emulated, pinned", MemoryMode::pinned, Emulation{});
    contest.open_machine(shape.m * shape.n * 8); // One matrix: 8 GiB at 32768.
    contest.enter("the same under a cap", MemoryMode::pinned, Emulation{});
    const std::vector<double> gains = contest.gains(3);
    fmt::print("pinned {}; capped {}\n", at_least(gains[1], 1.4), at_least(gains[2], 1.2));
}

void choice_of_method(Lab& lab) {
    for (const MemoryMode memory : {MemoryMode::pinned, MemoryMode::resident}) {
        for (const Shape& shape : lab.sizes("256,512,1024,2048,3072,4096,6144,8192,10240,12288")) {
            Stand stand(lab, {.sizes = {shape},
                              .devices = {lab.device()},
                              .memory = memory,
                              .methods = {Method::native, Method::emulated}});
            const Method chosen = stand.problem().quickest_method({1});
            const std::array timers{stand.timer({.shares = {1}, .method = Method::native}),
                                    stand.timer({.shares = {1}, .method = Method::emulated})};
            const std::vector<double> times = in_turn(timers, 5, 0.1);
            fmt::print("{:>6} {:<8} native {:>8}, emulated {:>8}; chose {:<8} {}\n", format_shape(shape),
                       name_of(memory), format_seconds(times[0]), format_seconds(times[1]), name_of(chosen),
                       at_most(times[chosen == Method::native ? 0 : 1] / std::ranges::min(times), 1.03));
        }
    }
}

void emulation_on_the_cpu(Lab& lab) {
    const Shape shape = lab.sizes("512,1024,2048,4096,8192").back();
    Stand stand(lab, {.sizes = {shape}, .devices = {"cpu"}, .methods = {Method::native, Method::emulated}});
    const std::array timers{stand.timer({.shares = {1}, .method = Method::native}),
                            stand.timer({.shares = {1}, .method = Method::emulated})};
    const std::vector<double> times = in_turn(timers, 3, 0);
    fmt::print("{} on {} threads: native {}, emulated {} with error {:.1e}: {}\n", format_shape(shape),
               stand.machine().threads(), format_seconds(times[0]), format_seconds(times[1]),
               stand.last_error(), at_least(times[0] / times[1], 1.5));
}

} // namespace splitpoint::bench
