#include "engine/ops/registry.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/ops/gemm/problem.hpp"

namespace splitpoint::ops {

const Workload& workload_named(const std::string& name) {
    static const std::map<std::string, Workload> known{
        {"gemm", {gemm::resolve, gemm::needed_bytes, gemm::make_problem}},
        {"gemv", gemv_workload()},
        {"add", add_workload()},
        {"small-matvec", small_matvec_workload()},
        {"small-chain", small_chain_workload()},
        {"contraction", contraction_workload()},
        {"cholesky", cholesky_workload()},
        {"lu", lu_workload()},
        {"qr", qr_workload()},
        {"solve", solve_workload()},
        {"syrk", syrk_workload()},
        {"trsm", trsm_workload()},
        {"eigh", eigh_workload()},
        {"svd", svd_workload()},
    };
    const auto found = known.find(name);
    if (found == known.end()) {
        throw InputError("unknown workload " + in_quotes(name));
    }
    return found->second;
}

} // namespace splitpoint::ops
