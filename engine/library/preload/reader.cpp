#include "engine/library/preload/reader.hpp"

namespace splitpoint::offload {
namespace {

/// The letters that an argument may be.
class Letters {
public:
    consteval Letters(const char* capitals) {
        for (const char capital : std::string_view(capitals)) {
            bits_ |= 1U << (capital - 'A');
        }
    }

    bool contain(char letter) const {
        const auto place = static_cast<unsigned>(letter - 'A');
        return place < 26 && (bits_ >> place & 1) != 0;
    }

private:
    unsigned bits_ = 0;
};

struct Extent {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
};

/// The checks that routines have in common. An argument that a routine lacks passes.
class Checks {
public:
    explicit Checks(const Arguments& given) : given_(given), row_major_(given.layout() == cblas_row_major) {}

    bool has_layout() const { return row_major_ || given_.layout() == cblas_column_major; }
    bool is_among(Name name, Letters letters) const {
        return !given_.has(name) || letters.contain(given_.letter(name));
    }

    /// Whether a leading dimension is long enough for a matrix, or for its transpose.
    bool spans(Name stride, Extent matrix, bool is_transposed = false) const {
        const std::int64_t line = row_major_ != is_transposed ? matrix.columns : matrix.rows;
        return !given_.has(stride) || given_.integer(stride) >= std::max<std::int64_t>(line, 1);
    }

private:
    const Arguments& given_;
    bool row_major_;
};

bool has_valid_range(const Arguments& given, std::int64_t order) {
    switch (given.letter("range")) {
    case 'V':
        return order == 0 || given.real("vl") < given.real("vu");
    case 'I': {
        const std::int64_t first = given.integer("il");
        const std::int64_t last = given.integer("iu");
        return first >= 1 && first <= std::max<std::int64_t>(order, 1) && last >= std::min(order, first) &&
               last <= order;
    }
    default:
        return true;
    }
}

bool is_valid_svd(const Arguments& given, const Shape& shape) {
    const Checks check(given);
    const auto [left, right] = svd_jobs(given, shape);
    const std::int64_t right_rows = right == 'A' ? shape.n : right == 'S' ? std::min(shape.m, shape.n) : 0;
    return check.is_among("jobu", "ASON") && check.is_among("jobvt", "ASON") &&
           (left != 'O' || right != 'O') && check.spans("lda", {shape.m}) &&
           check.spans("ldu", {left == 'A' || left == 'S' ? shape.m : 0}) &&
           check.spans("ldvt", {right_rows});
}

/// For a shape as the routine's row lists it, with no negative side.
bool is_valid(const Arguments& given, const Shape& shape, bool vectors) {
    const Checks check(given);
    const auto [m, n, k] = shape;
    const bool turns_a = given.letter("transa") != 'N';
    if (!check.has_layout() || !check.is_among("uplo", "UL") || !check.is_among("transa", "NTC")) {
        return false;
    }
    switch (given.entry.routine().operation) {
    case Operation::gemm:
        return check.is_among("transb", "NTC") && check.spans("lda", {m, k}, turns_a) &&
               check.spans("ldb", {k, n}, given.letter("transb") != 'N') && check.spans("ldc", {m, n});
    case Operation::symm:
    case Operation::trmm:
    case Operation::trsm:
        return check.is_among("side", "LR") && check.is_among("diag", "NU") && check.spans("lda", {k, k}) &&
               check.spans("ldb", {m, n}) && check.spans("ldc", {m, n});
    case Operation::syrk:
        return (!is_complex(given.entry.precision()) ||
                given.letter("trans") != (is_hermitian(given.entry) ? 'T' : 'C')) &&
               check.spans("lda", {m, n}, turns_a) && check.spans("ldc", {m, m});
    case Operation::orgqr:
        return k <= n && n <= m && check.spans("lda", {m});
    case Operation::eigh:
        return check.is_among("jobz", "NV") && check.is_among("range", "AVI") && has_valid_range(given, m) &&
               check.spans("lda", {m}) && check.spans("ldz", {vectors ? m : 0});
    case Operation::svd:
        return is_valid_svd(given, shape);
    default: // The factorizations, and what uses their factors.
        return check.spans("lda", {m}) && check.spans("ldb", {m});
    }
}

/// The engine finds all eigenvectors. LAPACK spends about a third of its time on the eigenvalues, and the
/// rest on the vectors that are wanted. How many lie in an interval is not known beforehand.
double waste_of_range(const Arguments& given, std::int64_t order) {
    const char range = given.letter("range");
    const std::int64_t wanted = range == 'I'   ? given.integer("iu") - given.integer("il") + 1
                                : range == 'V' ? 0
                                               : order;
    return 3 / (1 + 2 * static_cast<double>(wanted) / static_cast<double>(order));
}

} // namespace

SvdJobs svd_jobs(const Arguments& arguments, const Shape& shape) {
    const char job = arguments.letter("jobz");
    if (arguments.has("jobvt")) {
        return {job, arguments.letter("jobvt")};
    }
    if (job == 'O') {
        return shape.m >= shape.n ? SvdJobs{'O', 'A'} : SvdJobs{'A', 'O'};
    }
    return {job, job};
}

Reading read_call(const Arguments& arguments) {
    const Signature& signature = arguments.signature;
    const Routine& routine = arguments.entry.routine();
    bool is_empty = false;
    const auto side = [&](int position) {
        const std::int64_t length = position == absent ? 0 : arguments.integer(position);
        is_empty = is_empty || (position != absent && length == 0);
        return length;
    };
    Reading call{.shape = {side(signature.sides[0]), side(signature.sides[1]), side(signature.sides[2])}};
    Shape& shape = call.shape;
    if (signature.side != absent) {
        shape.k = arguments.letter(signature.side) == 'L' ? shape.m : shape.n;
    }
    if (!routine.is_blas) {
        call.vectors = std::ranges::any_of(
            signature.jobs, [&](int job) { return job != absent && arguments.letter(job) != 'N'; });
        if (std::ranges::any_of(signature.workspaces, [&](int length) {
                return length != absent && arguments.integer(length) == -1;
            })) {
            return call;
        }
    }
    if ((shape.m | shape.n | shape.k) < 0 ||
        (routine.is_taken() && !is_valid(arguments, shape, call.vectors))) {
        return call;
    }
    // With alpha = 0 the matrices must not be read: they may hold anything.
    is_empty = routine.is_taken() && (is_empty || (arguments.has("alpha") && arguments.factor("alpha") == 0));
    call.work = is_empty ? Work::none : Work::some;
    if (routine.operation == Operation::gemm && arguments.layout() == cblas_column_major) {
        std::swap(shape.m, shape.n);
    } else if (routine.operation == Operation::eigh && call.vectors && !is_empty) {
        call.waste = waste_of_range(arguments, shape.m);
    }
    return call;
}

} // namespace splitpoint::offload
