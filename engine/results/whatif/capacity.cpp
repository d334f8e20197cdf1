#include "engine/results/whatif/capacity.hpp"

#include "engine/core/types/devices.hpp"
#include "engine/results/metrics/metrics.hpp"

#include <algorithm>

namespace splitpoint::whatif {

Capacity capacity_of(std::span<const ProbeResult> probes, const std::string& device, Precision precision) {
    namespace names = metrics::names;
    bool is_unsteady = false;
    const auto value = [&](std::string_view name) {
        const ProbeResult* result = metrics::measured(probes, device, name);
        is_unsteady = is_unsteady || (result != nullptr && metrics::is_unsteady(*result) &&
                                      !name.ends_with(names::one_thread("")));
        return result != nullptr ? result->value.value_or(0) : 0;
    };
    const std::string_view arithmetic = names::vector(precision);
    Capacity capacity{.gflops = value(arithmetic),
                      .one_thread_gflops = value(names::one_thread(arithmetic)),
                      .matrix_gflops = value(names::matrix(real_precision(precision))),
                      .memory_bytes_per_s = 1e9 * value(names::read_bandwidth),
                      .one_thread_bytes_per_s = 1e9 * value(names::one_thread(names::read_bandwidth)),
                      .upload_bytes_per_s = 1e9 * value(names::upload_pinned),
                      .download_bytes_per_s = 1e9 * value(names::download_pinned),
                      .both_ways_bytes_per_s = 1e9 * value(names::both_pinned),
                      .is_unsteady = is_unsteady};
    capacity.int8_gops = value(names::matrix(Precision::i8)); // Last, as `is_unsteady` is of the precision.
    return capacity;
}

bool is_same_device(const Run& one, const Run& other, const std::string& id) {
    if (!one.hardware || !other.hardware || one.hardware->host != other.hardware->host) {
        return false;
    }
    const auto first = find_device(*one.hardware, id);
    const auto second = find_device(*other.hardware, id);
    return first && second && first->name == second->name;
}

} // namespace splitpoint::whatif
