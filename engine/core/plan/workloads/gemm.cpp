#include "engine/core/plan/workloads/gemm.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint::kinds {
namespace {

using Role = WorkloadOption::Role;

Option<std::int64_t> stride(std::string_view key, std::string_view help) {
    return {0,
            {.key = key,
             .role = Role::stride,
             .label = key,
             .help = help,
             .hint = "no padding",
             .least = 0,
             .is_predicted = false,
             .in_multiply = false}};
}

Demand gemm_demand(const Plan& plan, const Shape& shape) {
    const kernels::Gemm product = product_of(plan, shape);
    const auto element = static_cast<double>(element_bytes(plan.precision));
    const auto bytes = [&](std::int64_t rows, std::int64_t columns, bool transposed, std::int64_t leading) {
        return element * (transposed ? columns : rows) * std::max(transposed ? rows : columns, leading);
    };
    const double result = element * shape.m * shape.n;
    return {.flops = gemm_flops(shape, plan.precision),
            .input_bytes = element * shape.k * (shape.m + shape.n) + (product.beta != 0 ? result : 0),
            .output_bytes = result,
            .host_bytes = bytes(shape.m, shape.k, product.transpose_a, lda.of(plan)) +
                          bytes(shape.k, shape.n, product.transpose_b, ldb.of(plan)) +
                          bytes(shape.m, shape.n, false, ldc.of(plan))};
}

void check_real(const Plan& plan) {
    for (const Option<Scalar>* factor : {&alpha, &beta}) {
        if (factor->of(plan).imaginary != 0) {
            throw InputError(
                fmt::format("{} is complex, so it needs the precision c128 or c64", factor->key));
        }
    }
    if (conjugate_a.of(plan) || conjugate_b.of(plan)) {
        throw InputError(
            "a conjugate transpose needs the precision c128 or c64; real operands are just transposed");
    }
}

void check_gemm(const Plan& plan) {
    if (!is_complex(plan.precision)) {
        check_real(plan);
    }
    check_emulation(plan);
    if (plan.goal == Goal::multiply && beta.of(plan) != 0) {
        throw InputError("multiply has no earlier C for beta to scale");
    }
    if (!plan.a_file.empty() && (lda.of(plan) != 0 || ldb.of(plan) != 0 || ldc.of(plan) != 0)) {
        throw InputError("leading dimensions do not apply to operand files");
    }
    for (const Shape& shape : plan.sizes) {
        const kernels::Gemm product = product_of(plan, shape);
        const auto check_leading = [&](const Option<std::int64_t>& option, std::int64_t row) {
            if (const std::int64_t leading = option.of(plan); leading != 0 && leading < row) {
                throw InputError(fmt::format("{} is {}, but a stored row has {} elements at size {}",
                                             option.key, leading, row, format_shape(shape)));
            }
        };
        check_leading(lda, product.transpose_a ? shape.m : shape.k);
        check_leading(ldb, product.transpose_b ? shape.k : shape.n);
        check_leading(ldc, shape.n);
    }
}

std::string gemm_formula(const Plan& plan) {
    const kernels::Gemm product = product_of(plan, {});
    const auto mark = [](bool transposed, bool conjugated) {
        return conjugated ? "ᴴ" : transposed ? "'" : "";
    };
    const auto factor = [](Scalar value) {
        return value.imaginary == 0 ? spell_scalar(value) : "(" + spell_scalar(value) + ")";
    };
    return fmt::format("C = {} A{} B{} + {} C", factor(product.alpha),
                       mark(product.transpose_a, product.conjugate_a),
                       mark(product.transpose_b, product.conjugate_b), factor(product.beta));
}

} // namespace

const Option<bool> transpose_a{false,
                               {"transpose_a", Role::operation, "Transpose A", "A is stored transposed"}};
const Option<bool> transpose_b{false,
                               {"transpose_b", Role::operation, "Transpose B", "B is stored transposed"}};
const Option<bool> conjugate_a{false,
                               {.key = "conjugate_a",
                                .role = Role::operation,
                                .label = "Conjugate-transpose A",
                                .help = "Multiply by the conjugate transpose of the stored A",
                                .is_late = true}};
const Option<bool> conjugate_b{false,
                               {.key = "conjugate_b",
                                .role = Role::operation,
                                .label = "Conjugate-transpose B",
                                .help = "Multiply by the conjugate transpose of the stored B",
                                .is_late = true}};
const Option<Scalar> alpha{1,
                           {.key = "alpha",
                            .role = Role::operation,
                            .label = "Alpha",
                            .help = "In C = alpha A B + beta C; in c64 and c128 also such as 1-2i",
                            .is_predicted = false}};
const Option<Scalar> beta{0,
                          {.key = "beta",
                           .role = Role::operation,
                           .label = "Beta",
                           .help = "In C = alpha A B + beta C; in c64 and c128 also such as 1-2i",
                           .in_multiply = false}};
const Option<Scalar> accuracy{
    0,
    {.key = "accuracy",
     .role = Role::operation,
     .label = "Accuracy",
     .help =
         "The error that emulation may make in an element, as a fraction of |A||B|: from 1e-15 to 1e-2. As "
         "accurate as native arithmetic if not given",
     .hint = "as native",
     .is_late = true}};
const Option<std::int64_t> lda = stride("lda", "Elements from one stored row of A to the next");
const Option<std::int64_t> ldb = stride("ldb", "Elements from one stored row of B to the next");
const Option<std::int64_t> ldc = stride("ldc", "Elements from one stored row of C to the next");

kernels::Gemm product_of(const Plan& plan, const Shape& shape) {
    return {.precision = plan.precision,
            .m = shape.m,
            .n = shape.n,
            .k = shape.k,
            .transpose_a = transpose_a.of(plan) || conjugate_a.of(plan),
            .transpose_b = transpose_b.of(plan) || conjugate_b.of(plan),
            .alpha = alpha.of(plan),
            .beta = beta.of(plan),
            .conjugate_a = conjugate_a.of(plan),
            .conjugate_b = conjugate_b.of(plan)};
}

WorkloadKind gemm() {
    return {.name = "gemm",
            .summary = "C = alpha A B + beta C",
            .dimensions = 3,
            .size_help = "N or MxNxK: C is M x N, and K is the inner dimension",
            .example_sizes = "256,512",
            .precisions = {Precision::f64, Precision::f32, Precision::tf32, Precision::f16, Precision::bf16,
                           Precision::c64, Precision::c128},
            .strategies = {Strategy::static_split, Strategy::dynamic, Strategy::plain, Strategy::cublasxt,
                           Strategy::cublas_emulated},
            .options = {&transpose_a, &transpose_b, &conjugate_a, &conjugate_b, &alpha, &beta, &lda, &ldb,
                        &ldc, &accuracy},
            .operand_files = 2,
            .measures_reuse = true,
            .methods = {{.id = Method::native, .title = "native arithmetic", .on_request = true},
                        {.id = Method::emulated, .title = "emulation", .shortcut = true, .on_request = true}},
            .demand = gemm_demand,
            .check = check_gemm,
            .product = product_of,
            .formula = gemm_formula};
}

} // namespace splitpoint::kinds
