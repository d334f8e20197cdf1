#include "engine/library/preload/adapters.hpp"

#include "engine/library/preload/dispatch.hpp"
#include "engine/library/preload/program_blas.hpp"
#include "engine/library/preload/reader.hpp"
#include "engine/library/preload/workspaces.hpp"

#include <optional>

namespace splitpoint::offload {
namespace {

/// The arguments that all routines name alike are in the Call already. These add where the results go.
namespace results {

void in_c(const Arguments& /*given*/, Call& /*call*/) {}

void of_gemm(const Arguments& /*given*/, Call& call) {
    if (!call.c.row_major) {
        std::swap(call.shape.m, call.shape.n); // It was read as profiles count it: as the row-major product.
    }
}

void over_a(const Arguments& /*given*/, Call& call) {
    call.c = call.a;
}

void over_b(const Arguments& /*given*/, Call& call) {
    call.c = call.b;
}

/// And the solution over B, if there is one.
void factors_over_a(const Arguments& /*given*/, Call& call) {
    call.factors = call.a;
    call.c = call.b;
}

void of_eigh(const Arguments& given, Call& call) {
    call.c = given.letter("jobz") == 'N' ? Matrix() : given.has("z") ? call.c : call.a;
    if (given.letter("range") == 'I') {
        call.selection = {.first = given.integer("il") - 1, .end = given.integer("iu")};
    } else if (given.letter("range") == 'V') {
        call.selection = {.low = given.real("vl"), .high = given.real("vu")};
    }
}

void of_svd(const Arguments& given, Call& call) {
    const auto [left, right] = svd_jobs(given, call.shape);
    const auto place = [&](char job, const Matrix& own) {
        return job == 'N' ? Matrix() : job == 'O' ? call.a : own;
    };
    call.c = place(left, call.c);
    call.factors = place(right, {given.pointer("vt"), given.integer("ldvt")});
    call.full_left = left == 'A';
    call.full_right = right == 'A';
}

} // namespace results

struct Adapter {
    std::string_view routine; ///< Its complex name.
    void (*place_results)(const Arguments& given, Call& call);
    least::Lengths (*least_workspaces)(least::Job job) = least::nothing;
};

constexpr std::array adapters{
    Adapter{"gemm", results::of_gemm},
    Adapter{"symm", results::in_c},
    Adapter{"hemm", results::in_c},
    Adapter{"syrk", results::in_c},
    Adapter{"herk", results::in_c},
    Adapter{"trmm", results::over_b},
    Adapter{"trsm", results::over_b},
    Adapter{"getrf", results::factors_over_a},
    Adapter{"getrs", results::over_b},
    Adapter{"getri", results::over_a, least::order},
    Adapter{"gesv", results::factors_over_a},
    Adapter{"potrf", results::factors_over_a},
    Adapter{"potrs", results::over_b},
    Adapter{"potri", results::over_a},
    Adapter{"posv", results::factors_over_a},
    Adapter{"geqrf", results::factors_over_a, least::columns},
    Adapter{"ungqr", results::over_a, least::columns},
    Adapter{"heev", results::of_eigh, least::syev},
    Adapter{"heevd", results::of_eigh, least::syevd},
    Adapter{"heevr", results::of_eigh, least::syevr},
    Adapter{"gesdd", results::of_svd, least::gesdd},
    Adapter{"gesvd", results::of_svd, least::gesvd},
};

/// By row; -1 for none.
constexpr auto adapter_places = [] {
    std::array<std::int8_t, routines.size()> places{};
    for (std::size_t row = 0; row < routines.size(); ++row) {
        const auto* found = std::ranges::find(adapters, routines[row].complex_name, &Adapter::routine);
        places[row] = found == adapters.end() ? absent : static_cast<std::int8_t>(found - adapters.begin());
    }
    return places;
}();

// Predictions go by the table, so it must not promise more than happens here.
static_assert(std::ranges::equal(routines, adapter_places,
                                 [](const Routine& routine, int place) {
                                     return routine.is_taken() == (place != absent);
                                 }),
              "the rows that name an operation are those that have an adapter");

Call call_of(const Arguments& given, const Shape& shape) {
    const Precision precision = given.entry.precision();
    const auto matrix = [&](Name data, Name stride) {
        return given.has(data)
                   ? Matrix{given.pointer(data), given.integer(stride), given.layout() == cblas_row_major}
                   : Matrix();
    };
    const auto op = [&](Name name) {
        const char letter = given.letter(name);
        return letter == 'C' && is_complex(precision) ? Op::conjugate
               : letter == 'C' || letter == 'T'       ? Op::transpose
                                                      : Op::none;
    };
    return {.operation = given.entry.routine().operation,
            .precision = precision,
            .shape = shape,
            .a = matrix("a", "lda"),
            .b = matrix("b", "ldb"),
            .c = matrix("c", "ldc"),
            .pivots = {given.pointer("ipiv"), given.entry.is_wide},
            .values = given.pointer("values"),
            .alpha = given.has("alpha") ? given.factor("alpha") : 1,
            .beta = given.has("beta") ? given.factor("beta") : 0,
            .op_a = op("transa"),
            .op_b = op("transb"),
            .upper = given.letter("uplo") == 'U',
            .on_right = given.letter("side") == 'R',
            .unit_diagonal = given.letter("diag") == 'U',
            .hermitian = is_hermitian(given.entry)};
}

/// Makes the call without its work: as a workspace query, which leaves the best lengths where LAPACK's
/// contract wants them, or else with no rows. The bytes of `info` that the library sets also show how wide
/// its integers are, which a name does not: those of libopenblas64 and of MKL's ILP64 are the usual ones. The
/// arguments are returned with that width, unless the library refuses them.
std::optional<Arguments> rehearse(const Arguments& given, void* original) {
    const std::int64_t query = -1;
    const std::int64_t no_rows = 0;
    std::int64_t info = -1;
    Arguments trial = given;
    for (const std::int8_t length : given.signature.workspaces) {
        if (length != absent && given.integer(length) <= 0) {
            return std::nullopt; // There is no room for the answer.
        }
        trial.replace(length, &query);
    }
    trial.replace(given.has("lwork") ? absent : given.signature.sides[0], &no_rows);
    trial.replace(given.position("info"), &info);
    trial.pass_to(original);
    if (static_cast<std::int32_t>(info) != 0) {
        return std::nullopt;
    }
    Arguments known = given;
    known.entry.is_wide = info == 0;
    return known;
}

/// After the rehearsal. A library may need less than the documentation says, so what it asks for is enough
/// too.
bool has_workspaces(const Arguments& given, const least::Lengths& least) {
    const auto suffices = [&](Name length, double documented, double asked) {
        return static_cast<double>(given.integer(length)) >=
               (asked >= 1 ? std::min(documented, asked) : documented);
    };
    return (!given.has("lwork") || suffices("lwork", least.work, given.real("work"))) &&
           (!given.has("lrwork") || suffices("lrwork", least.rwork, given.real("rwork"))) &&
           (!given.has("liwork") ||
            suffices("liwork", least.iwork, static_cast<double>(given.integer("iwork"))));
}

void put(const Arguments& given, Name array, std::int64_t value, std::int64_t index = 0) {
    const std::int64_t bytes = given.entry.is_wide ? 8 : 4;
    std::memcpy(given.pointer(array) + index * bytes, &value, bytes);
}

/// What LAPACK says beside its results.
void report_success(const Arguments& given, const Call& call, const Reply& reply) {
    put(given, "info", 0);
    if (!given.has("range")) {
        return;
    }
    put(given, "m", reply.found);
    // LAPACK gives the rows in which each vector may be other than 0 only if all were asked for. Otherwise a
    // caller need have no room for that.
    if (const std::int64_t order = call.shape.m;
        call.c.data != nullptr && given.letter("range") != 'V' && reply.found == order) {
        for (std::int64_t vector = 0; vector < order; ++vector) {
            put(given, "isuppz", 1, 2 * vector);
            put(given, "isuppz", order, 2 * vector + 1);
        }
    }
}

} // namespace

// Kept out of the frame of the calls that stay.
__attribute__((noinline)) Fate adapt(const Arguments& arguments, const Shape& shape, void* original,
                                     const BoardRule& rule) {
    const Adapter& adapter = adapters[adapter_places[arguments.entry.row]];
    const bool is_blas = arguments.entry.routine().is_blas;
    const least::Job job{static_cast<double>(shape.m), static_cast<double>(shape.n), arguments.letter("jobz"),
                         is_complex(arguments.entry.precision())};
    const std::optional<Arguments> given = is_blas ? arguments : rehearse(arguments, original);
    if (!given || !has_workspaces(*given, adapter.least_workspaces(job))) {
        return Fate::uncovered;
    }
    Call call = call_of(*given, shape);
    adapter.place_results(*given, call);
    if (call.operation == Operation::gemm) {
        call.blas = program_blas(given->entry, original);
    }
    const Reply reply = offload(rule, call);
    if (reply.fate == Fate::offloaded && !is_blas) {
        report_success(*given, call, reply);
    }
    return reply.fate;
}

} // namespace splitpoint::offload
