#include "engine/probe/probe.hpp"

namespace splitpoint::probe {

void check_plan(const Plan& /*plan*/) {}

void run_probes(const event::Started& /*admitted*/, kernels::Backends& /*backends*/,
                const std::function<void(const Event&)>& /*emit*/) {}

} // namespace splitpoint::probe
