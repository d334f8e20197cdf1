#include "engine/core/types/input_error.hpp"
#include "engine/runtime/detect/detect.hpp"
#include "engine/worker/measure/admission.hpp"
#include "engine/worker/measure/experiment.hpp"
#include "engine/worker/probe/probe.hpp"
#include "engine/worker/program/address_guard.hpp"
#include "engine/worker/program/channel.hpp"
#include "engine/worker/program/leave_exec.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdio>

namespace splitpoint::worker {
namespace {

/// PoCL's compiler installs handlers that swallow these, and a worker that has crashed must not go on
/// measuring.
void restore_crash_signals() {
#ifndef __SANITIZE_ADDRESS__
    for (const int number : {SIGSEGV, SIGABRT, SIGBUS, SIGILL}) {
        std::signal(number, SIG_DFL);
    }
#endif
}

void carry_out(const event::Started& admitted, const Request& request, kernels::Backends& backends,
               const Channel& channel) {
    const Plan& plan = admitted.plan;
    const auto emit = [&](const Event& event) { channel.send(event); };
    if (plan.goal == Goal::probe) {
        restore_crash_signals();
        probe::run_probes(admitted, backends, emit);
        return;
    }
    for (const Warning& warning : measure::cpu_warnings(admitted)) {
        channel.send(warning);
    }
    const auto machine = measure::open_machine(admitted, backends);
    restore_crash_signals();
    measure::Context context = measure::make_context(plan, *machine, emit);
    context.next_point_id = request.first_point_id;
    context.skip = request.skip;
    context.points_only = request.points_only.value_or(false);
    const ops::Workload& workload = ops::workload_named(plan.workload);
    measure::run_experiment(context,
                            [&](const Shape& shape) { return workload.make_problem(plan, shape, *machine); });
}

int serve() {
    Channel channel;
    bool started = false;
    try {
        const Request request = channel.receive();
        kernels::Backends backends;
        if (!request.plan) {
            channel.send(event::Detected{detect_hardware(backends)});
            return 0;
        }
        if (request.plan->goal == Goal::probe) {
            probe::check_plan(*request.plan);
        }
        const event::Started admitted = measure::admit(*request.plan, backends);
        check_address_space(admitted.plan);
        channel.send(admitted);
        started = true;
        watch_address_space(admitted.plan);
        carry_out(admitted, request, backends, channel);
        channel.send(event::Finished{});
        return 0;
    } catch (const std::exception& error) {
        channel.send(started ? Event(event::Finished{error.what()}) : Event(event::Refused{error.what()}));
        return started ? 1 : 2;
    }
}

} // namespace
} // namespace splitpoint::worker

int main(int argc, char** /*argv*/) {
    if (argc > 1 || isatty(STDIN_FILENO) != 0) {
        std::fputs(
            "splitpoint-worker measures for splitpoint and splitpoint-cli, which start it themselves.\n",
            stderr);
        return 2;
    }
    try {
        splitpoint::worker::leave_exec();
        splitpoint::worker::prepare_for_address_limit();
        return splitpoint::worker::serve();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "splitpoint-worker: %s\n", error.what());
        return 1;
    }
}
