#include "engine/plan/format.hpp"
#include "engine/types/input_error.hpp"
#include "engine/workloads/gemm/problem.hpp"

namespace splitpoint::workloads {

const Workload& workload_named(const std::string& name) {
    static const std::map<std::string, Workload> known{
        {"gemm", {gemm::resolve, gemm_flops, gemm::needed_bytes, gemm::make_problem}},
    };
    const auto found = known.find(name);
    if (found == known.end()) {
        throw InputError("unknown workload " + in_quotes(name));
    }
    return found->second;
}

} // namespace splitpoint::workloads
