#include "engine/runtime/execute/launch.hpp"

#include "engine/runtime/execute/clock.hpp"
#include "kernels/api/error.hpp"

#include <atomic>

namespace splitpoint::execute {
namespace {

constexpr std::int64_t most_spans = 600;

/// Joins neighbours of one activity in a schedule that has more steps than a chart has pixels.
std::vector<Span> thinned(std::vector<Span> spans) {
    const std::int64_t group = schedule::ceil_div(std::ssize(spans), most_spans);
    std::ranges::stable_sort(spans, {}, &Span::activity);
    std::vector<Span> kept;
    std::int64_t joined = 0;
    for (const Span& span : spans) {
        if (kept.empty() || kept.back().activity != span.activity || kept.back().moduli != span.moduli ||
            joined == group) {
            kept.push_back(span);
            joined = 1;
        } else {
            kept.back().end_s = std::max(kept.back().end_s, span.end_s);
            kept.back().amount += span.amount;
            ++joined;
        }
    }
    return kept;
}

/// Starts the devices in turn. Their threads are awake and spinning by then, so that no time includes the
/// system's delay in waking one.
class Relay {
public:
    explicit Relay(std::size_t runners) : runners_(runners) {}

    /// Returns false, having done nothing more, if another device has failed.
    bool run(Part& part, Purpose purpose, std::size_t position) {
        part.arm(purpose);
        ++armed_;
        while (armed_ < runners_ || turn_ < position) {
            if (failed_) {
                return false;
            }
            std::this_thread::yield();
        }
        if (position == 0) {
            start_s_ = now_s();
        }
        part.run(start_s_, [&] { turn_ = position + 1; });
        return true;
    }

    void fail() { failed_ = true; }
    double start_s() const { return start_s_; }

private:
    std::size_t runners_;
    std::atomic<std::size_t> armed_ = 0;
    std::atomic<std::size_t> turn_ = 0;
    std::atomic<bool> failed_ = false;
    double start_s_ = 0;
};

Execution launch_parts(Machine& machine, std::span<Part* const> parts, Purpose purpose, LaunchOrder order) {
    std::vector<std::size_t> sequence;
    for (std::size_t device = 0; device < parts.size(); ++device) {
        if (parts[device] != nullptr) {
            sequence.insert(order == LaunchOrder::listed ? sequence.end() : sequence.begin(), device);
        }
    }
    Relay relay(sequence.size());
    std::vector<double> end_s(parts.size());
    machine.drivers().run([&](std::size_t device) {
        try {
            const std::size_t position = std::ranges::find(sequence, device) - sequence.begin();
            if (parts[device] != nullptr && relay.run(*parts[device], purpose, position)) {
                end_s[device] = now_s();
            }
        } catch (const std::exception& error) {
            relay.fail();
            std::throw_with_nested(kernels::DeviceError(machine[device].info.id + ": " + error.what()));
        }
    });

    Execution execution{.seconds = std::ranges::max(end_s) - relay.start_s()};
    execution.work.resize(parts.size());
    for (const std::size_t device : sequence) {
        std::vector<Span> spans;
        execution.work[device] = parts[device]->report(spans);
        execution.work[device].finish_s = end_s[device] - relay.start_s();
        for (Span span : thinned(std::move(spans))) {
            // The device's clock is aligned with the host's to within microseconds, not exactly.
            span.device = static_cast<int>(device);
            span.start_s = std::clamp(span.start_s - relay.start_s(), 0.0, execution.seconds);
            span.end_s = std::clamp(span.end_s - relay.start_s(), span.start_s, execution.seconds);
            execution.timeline.spans.push_back(span);
        }
    }
    execution.timeline.total_s = purpose == Purpose::trace ? execution.seconds : 0;
    return execution;
}

} // namespace

Execution launch(Machine& machine, std::span<const std::unique_ptr<Part>> parts, Purpose purpose,
                 LaunchOrder order) {
    std::vector<Part*> pointers(parts.size());
    std::ranges::transform(parts, pointers.begin(), &std::unique_ptr<Part>::get);
    return launch_parts(machine, pointers, purpose, order);
}

Execution launch_alone(Unit& unit, Part& part, Purpose purpose) {
    std::vector<Part*> parts(unit.machine.size());
    parts[unit.index] = &part;
    return launch_parts(unit.machine, parts, purpose, LaunchOrder::listed);
}

} // namespace splitpoint::execute
