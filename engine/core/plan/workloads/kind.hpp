#pragma once

#include "engine/core/plan/workloads/option.hpp"
#include "kernels/api/gemm.hpp"

#include <string_view>

namespace splitpoint {

struct MethodTraits {
    Method id = Method::none;
    std::string title;       ///< For the middle of a sentence: "repeated squaring".
    bool cpu_only = false;   ///< It has one point, on the CPU alone.
    bool shortcut = false;   ///< It does less arithmetic than its rate counts, which may so pass a peak.
    bool hybrid = false;     ///< Only the CPU beside an accelerator makes it differ from the first method.
    bool on_request = false; ///< A plan that lists no methods leaves it out.
};

/// What one execution of a whole problem asks for.
struct Demand {
    double flops = 0;        ///< Arithmetic operations, as rates count them.
    double input_bytes = 0;  ///< What an accelerator that works alone must upload,
    double output_bytes = 0; ///< and download.
    double host_bytes = 0;   ///< Of the operands.
};

/// How work other than a product goes through a device's memory that is too small for it.
enum class Overflow {
    streams, ///< In independent pieces, at no cost.
    tiles,   ///< Of a result, each of which reads its operands again.
    passes,  ///< Over a factorization's columns, each of which reads the earlier ones again.
};

/// All that plans, charts and estimates know of a workload. It names no device code.
struct WorkloadKind {
    std::string name;
    std::string summary;         ///< "y = A x"
    int dimensions = 1;          ///< Of its Shape. A single number stands for all of them.
    std::string size_help;       ///< What a size means: "N, or MxN: the rows and columns of A"
    std::string example_sizes;   ///< Quick on any machine.
    bool has_usual_size = false; ///< A plan without sizes gets the example's.
    bool streams = false;        ///< It passes over its operands once, with little arithmetic for each byte.
    bool pivots = false;         ///< It finds a pivot or a reflector for each column, one after the other.
    bool indivisible = false;    ///< It runs whole on one device, so its only shares are 0 and 1.
    Overflow overflow = Overflow::streams;
    std::vector<Precision> precisions{Precision::f64, Precision::f32};
    std::vector<Strategy> strategies;
    std::vector<const WorkloadOption*> options;
    int operand_files = 0; ///< How many of A and B may be the user's own.
    bool measures_reuse = false;
    std::vector<MethodTraits> methods; ///< The first is the one that models describe and `find` searches.
    /// For a plan that lists no block size. Null if the workload has none.
    int (*default_block)(const Shape& shape) = nullptr;

    /// For a plan that passed `check`, and a shape with `dimensions` dimensions.
    Demand (*demand)(const Plan& plan, const Shape& shape) = nullptr;
    /// What the members above cannot say. Throws InputError. The plan's sizes are fitted; it may have none
    /// yet, if it has operand files, and no devices.
    void (*check)(const Plan& plan) = nullptr;
    /// Null unless the workload is one matrix product.
    kernels::Gemm (*product)(const Plan& plan, const Shape& shape) = nullptr;
    /// The summary with the options' values in it. Null if they are simply listed after it.
    std::string (*formula)(const Plan& plan) = nullptr;
};

const std::vector<WorkloadKind>& workload_kinds();

/// Those of every workload, each once, in the order in which files list them.
const std::vector<const WorkloadOption*>& workload_options();

/// Null for an unknown name, which an imported run may have.
const WorkloadKind* find_kind(std::string_view name);

/// Throws InputError for an unknown workload.
const WorkloadKind& kind_of(const Plan& plan);

/// Null if the workload has no such method.
const MethodTraits* find_method(const Plan& plan, Method method);

/// Whether the plan option with this key means anything to the workload.
bool takes_option(const WorkloadKind& kind, std::string_view key);

/// With each size given the workload's number of dimensions. Throws InputError for one that cannot be.
Plan fitted(Plan plan);

/// The operations that the rates of a run count. 0 where that is unknown, as it may be for an imported run.
double flops_of(const Plan& plan, const Shape& shape);

/// Each in the file of its name.
namespace kinds {
WorkloadKind gemm();
WorkloadKind gemv();
WorkloadKind add();
WorkloadKind small_matvec();
WorkloadKind small_chain();
WorkloadKind contraction();
WorkloadKind cholesky();
WorkloadKind lu();
WorkloadKind qr();
WorkloadKind solve();
WorkloadKind syrk();
WorkloadKind trsm();
/// Both in spectrum.cpp.
WorkloadKind eigh();
WorkloadKind svd();
} // namespace kinds

} // namespace splitpoint
