#pragma once

#include "engine/core/protocol/operation.hpp"
#include "engine/core/protocol/routine_flops.hpp"

#include <array>
#include <string_view>

/// The one table of the routines that `profile` and `exec` see. The preloaded library's entry points are
/// generated from it, by engine/library/entries.cmake, which reads the two names that begin each row.
namespace splitpoint::offload {

using kernels::Precision;

/// A routine's four types, in the order of their letters.
inline constexpr std::array routine_types{Precision::f32, Precision::f64, Precision::c64, Precision::c128};
inline constexpr std::string_view type_letters = "sdcz";

struct Routine {
    std::string_view real_name; ///< Without the type's letter. Empty if there is only a complex form.
    std::string_view complex_name;
    /// As Fortran passes them. One marked with + is the complex form's alone, and one with - the real form's.
    /// `real_alpha` and `real_beta` are real in the complex form too.
    std::string_view arguments;
    /// The arguments that give its shape. `side` stands for the order of the matrix on that side.
    std::string_view sides;
    double (*real_flops)(flops::Sides) = nullptr;
    bool is_blas = false; ///< So it has a CBLAS form.
    /// None unless `exec` takes it, for which it needs an adapter in engine/library/preload/adapters.cpp.
    Operation operation = Operation::none;

    constexpr bool is_taken() const { return operation != Operation::none; }
    constexpr std::string_view name(Precision type) const {
        return is_complex(type) ? complex_name : real_name;
    }
    constexpr double operations(Precision type, const Shape& shape) const {
        const auto length = [](std::int64_t side) { return static_cast<double>(side); };
        return (is_complex(type) ? 4 : 1) * real_flops({length(shape.m), length(shape.n), length(shape.k)});
    }
};

constexpr Routine blas(std::string_view real, std::string_view complex, std::string_view arguments,
                       std::string_view sides, double (*count)(flops::Sides),
                       Operation operation = Operation::none) {
    return {real, complex, arguments, sides, count, true, operation};
}

constexpr Routine lapack(std::string_view real, std::string_view complex, std::string_view arguments,
                         std::string_view sides, double (*count)(flops::Sides),
                         Operation operation = Operation::none) {
    return {real, complex, arguments, sides, count, false, operation};
}

inline constexpr std::array routines{
    // Level 3
    blas("gemm", "gemm", "transa transb m n k alpha a lda b ldb beta c ldc", "m n k", flops::product,
         Operation::gemm),
    blas("", "gemm3m", "transa transb m n k alpha a lda b ldb beta c ldc", "m n k", flops::product),
    blas("gemmt", "gemmt", "uplo transa transb n k alpha a lda b ldb beta c ldc", "n k", flops::triangle),
    blas("symm", "symm", "side uplo m n alpha a lda b ldb beta c ldc", "m n side", flops::product,
         Operation::symm),
    blas("", "hemm", "side uplo m n alpha a lda b ldb beta c ldc", "m n side", flops::product,
         Operation::symm),
    blas("syrk", "syrk", "uplo trans n k alpha a lda beta c ldc", "n k", flops::triangle, Operation::syrk),
    blas("", "herk", "uplo trans n k real_alpha a lda real_beta c ldc", "n k", flops::triangle,
         Operation::syrk),
    blas("syr2k", "syr2k", "uplo trans n k alpha a lda b ldb beta c ldc", "n k", flops::solving<0>),
    blas("", "her2k", "uplo trans n k alpha a lda b ldb real_beta c ldc", "n k", flops::solving<0>),
    blas("trmm", "trmm", "side uplo transa diag m n alpha a lda b ldb", "m n side", flops::half_product,
         Operation::trmm),
    blas("trsm", "trsm", "side uplo transa diag m n alpha a lda b ldb", "m n side", flops::half_product,
         Operation::trsm),
    // LU
    lapack("getrf", "getrf", "m n a lda ipiv info", "m n", flops::factoring<1>, Operation::getrf),
    lapack("getrs", "getrs", "trans n nrhs a lda ipiv b ldb info", "n nrhs", flops::solving<0>,
           Operation::getrs),
    lapack("getri", "getri", "n a lda ipiv work lwork info", "n", flops::thirds<4>, Operation::getri),
    lapack("gesv", "gesv", "n nrhs a lda ipiv b ldb info", "n nrhs", flops::solving<2>, Operation::gesv),
    lapack(
        "gesvx", "gesvx",
        "fact trans n nrhs a lda af ldaf ipiv equed r c b ldb x ldx rcond ferr berr work -iwork +rwork info",
        "n nrhs", flops::solving<2>),
    lapack("gecon", "gecon", "norm n a lda anorm rcond work -iwork +rwork info", "n", flops::estimating),
    // Cholesky
    lapack("potrf", "potrf", "uplo n a lda info", "n", flops::thirds<1>, Operation::potrf),
    lapack("potrs", "potrs", "uplo n nrhs a lda b ldb info", "n nrhs", flops::solving<0>, Operation::potrs),
    lapack("potri", "potri", "uplo n a lda info", "n", flops::thirds<2>, Operation::potri),
    lapack("posv", "posv", "uplo n nrhs a lda b ldb info", "n nrhs", flops::solving<1>, Operation::posv),
    lapack("pocon", "pocon", "uplo n a lda anorm rcond work -iwork +rwork info", "n", flops::estimating),
    lapack("pstrf", "pstrf", "uplo n a lda piv rank tol work info", "n", flops::thirds<1>),
    // Symmetric indefinite and triangular systems
    lapack("sytrf", "sytrf", "uplo n a lda ipiv work lwork info", "n", flops::thirds<1>),
    lapack("", "hetrf", "uplo n a lda ipiv work lwork info", "n", flops::thirds<1>),
    lapack("sytrs", "sytrs", "uplo n nrhs a lda ipiv b ldb info", "n nrhs", flops::solving<0>),
    lapack("", "hetrs", "uplo n nrhs a lda ipiv b ldb info", "n nrhs", flops::solving<0>),
    lapack("sytri", "sytri", "uplo n a lda ipiv work info", "n", flops::thirds<2>),
    lapack("", "hetri", "uplo n a lda ipiv work info", "n", flops::thirds<2>),
    lapack("sysv", "sysv", "uplo n nrhs a lda ipiv b ldb work lwork info", "n nrhs", flops::solving<1>),
    lapack("", "hesv", "uplo n nrhs a lda ipiv b ldb work lwork info", "n nrhs", flops::solving<1>),
    lapack("trtri", "trtri", "uplo diag n a lda info", "n", flops::thirds<1>),
    lapack("trtrs", "trtrs", "uplo trans diag n nrhs a lda b ldb info", "n nrhs", flops::triangle),
    lapack("trcon", "trcon", "norm uplo diag n a lda rcond work -iwork +rwork info", "n", flops::estimating),
    // QR and least squares
    lapack("geqrf", "geqrf", "m n a lda tau work lwork info", "m n", flops::factoring<2>, Operation::geqrf),
    lapack("geqp3", "geqp3", "m n a lda jpvt tau work lwork +rwork info", "m n", flops::factoring<2>),
    lapack("geqrt", "geqrt", "m n nb a lda t ldt work info", "m n", flops::factoring<2>),
    lapack("gelqf", "gelqf", "m n a lda tau work lwork info", "m n", flops::factoring<2>),
    lapack("gerqf", "gerqf", "m n a lda tau work lwork info", "m n", flops::factoring<2>),
    lapack("orgqr", "ungqr", "m n k a lda tau work lwork info", "m n k", flops::generating, Operation::orgqr),
    lapack("orglq", "unglq", "m n k a lda tau work lwork info", "m n k", flops::generating),
    lapack("ormqr", "unmqr", "side trans m n k a lda tau c ldc work lwork info", "m n k", flops::reflecting),
    lapack("gemqrt", "gemqrt", "side trans m n k nb v ldv t ldt c ldc work info", "m n k", flops::reflecting),
    lapack("gels", "gels", "trans m n nrhs a lda b ldb work lwork info", "m n nrhs", flops::fitting<2>),
    lapack("gelsd", "gelsd", "m n nrhs a lda b ldb s rcond rank work lwork +rwork iwork info", "m n nrhs",
           flops::fitting<4>),
    lapack("gelss", "gelss", "m n nrhs a lda b ldb s rcond rank work lwork +rwork info", "m n nrhs",
           flops::fitting<4>),
    lapack("gelsy", "gelsy", "m n nrhs a lda b ldb jpvt rcond rank work lwork +rwork info", "m n nrhs",
           flops::fitting<2>),
    // Symmetric and Hermitian eigenproblems
    lapack("syev", "heev", "jobz uplo n a lda w work lwork +rwork info", "n", flops::thirds<4>,
           Operation::eigh),
    lapack("syevd", "heevd", "jobz uplo n a lda w work lwork +rwork +lrwork iwork liwork info", "n",
           flops::thirds<4>, Operation::eigh),
    lapack("syevr", "heevr",
           "jobz range uplo n a lda vl vu il iu abstol m w z ldz isuppz work lwork +rwork +lrwork iwork "
           "liwork info",
           "n", flops::thirds<4>, Operation::eigh),
    lapack("syevx", "heevx",
           "jobz range uplo n a lda vl vu il iu abstol m w z ldz work lwork +rwork iwork ifail info", "n",
           flops::thirds<4>),
    lapack("sygv", "hegv", "itype jobz uplo n a lda b ldb w work lwork +rwork info", "n", flops::thirds<8>),
    lapack("sygvd", "hegvd", "itype jobz uplo n a lda b ldb w work lwork +rwork +lrwork iwork liwork info",
           "n", flops::thirds<8>),
    lapack(
        "sygvx", "hegvx",
        "itype jobz range uplo n a lda b ldb vl vu il iu abstol m w z ldz work lwork +rwork iwork ifail info",
        "n", flops::thirds<8>),
    lapack("sytrd", "hetrd", "uplo n a lda d e tau work lwork info", "n", flops::thirds<4>),
    // Other eigenproblems
    lapack("geev", "geev", "jobvl jobvr n a lda -wr -wi +w vl ldvl vr ldvr work lwork +rwork info", "n",
           flops::thirds<10>),
    lapack("geevx", "geevx",
           "balanc jobvl jobvr sense n a lda -wr -wi +w vl ldvl vr ldvr ilo ihi scale abnrm rconde rcondv "
           "work lwork -iwork +rwork info",
           "n", flops::thirds<10>),
    lapack("gees", "gees", "jobvs sort select n a lda sdim -wr -wi +w vs ldvs work lwork +rwork bwork info",
           "n", flops::thirds<10>),
    lapack("geesx", "geesx",
           "jobvs sort select sense n a lda sdim -wr -wi +w vs ldvs rconde rcondv work lwork -iwork -liwork "
           "+rwork bwork info",
           "n", flops::thirds<10>),
    lapack("gehrd", "gehrd", "n ilo ihi a lda tau work lwork info", "n", flops::thirds<10>),
    lapack("orghr", "unghr", "n ilo ihi a lda tau work lwork info", "n", flops::thirds<4>),
    lapack("hseqr", "hseqr", "job compz n ilo ihi h ldh -wr -wi +w z ldz work lwork info", "n",
           flops::thirds<20>),
    lapack("ggev", "ggev",
           "jobvl jobvr n a lda b ldb -alphar -alphai +alpha beta vl ldvl vr ldvr work lwork +rwork info",
           "n", flops::thirds<34>),
    lapack("ggev3", "ggev3",
           "jobvl jobvr n a lda b ldb -alphar -alphai +alpha beta vl ldvl vr ldvr work lwork +rwork info",
           "n", flops::thirds<34>),
    lapack("gges", "gges",
           "jobvsl jobvsr sort selctg n a lda b ldb sdim -alphar -alphai +alpha beta vsl ldvsl vsr ldvsr "
           "work lwork +rwork bwork info",
           "n", flops::thirds<34>),
    lapack("gges3", "gges3",
           "jobvsl jobvsr sort selctg n a lda b ldb sdim -alphar -alphai +alpha beta vsl ldvsl vsr ldvsr "
           "work lwork +rwork bwork info",
           "n", flops::thirds<34>),
    lapack("trsyl", "trsyl", "trana tranb isgn m n a lda b ldb c ldc scale info", "m n", flops::sylvester),
    // Singular values
    lapack("gesdd", "gesdd", "jobz m n a lda s u ldu vt ldvt work lwork +rwork iwork info", "m n",
           flops::factoring<4>, Operation::svd),
    lapack("gesvd", "gesvd", "jobu jobvt m n a lda s u ldu vt ldvt work lwork +rwork info", "m n",
           flops::factoring<4>, Operation::svd),
    lapack("gebrd", "gebrd", "m n a lda d e tauq taup work lwork info", "m n", flops::factoring<4>),
};

/// From a name such as "dgesv". Null if the table has none.
constexpr const Routine* find_routine(std::string_view name) {
    const std::size_t type = name.empty() ? std::string_view::npos : type_letters.find(name.front());
    if (type == std::string_view::npos || name.size() < 2) {
        return nullptr;
    }
    name.remove_prefix(1);
    for (const Routine& routine : routines) {
        if (routine.name(routine_types[type]) == name) {
            return &routine;
        }
    }
    return nullptr;
}

} // namespace splitpoint::offload
