#pragma once

#include "engine/types/events.hpp"
#include "kernels/loader/backends.hpp"

#include <functional>

namespace splitpoint::probe {

/// Throws InputError for what a plan of probes asks that cannot be done.
void check_plan(const Plan& plan);

/// Measures the devices of an admitted plan, one after another.
void run_probes(const event::Started& admitted, kernels::Backends& backends,
                const std::function<void(const Event&)>& emit);

} // namespace splitpoint::probe
