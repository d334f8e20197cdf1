/* Splitpoint's engine on your own matrices: BLAS and LAPACK routines, divided among the CPU and GPUs.
 *
 *     cc program.c $(pkg-config --cflags --libs splitpoint)
 *
 * Matrices are in host memory, and a call returns when its result is there. Any thread may call any function.
 * None prints, exits or throws. */
#ifndef SPLITPOINT_H
#define SPLITPOINT_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* 10000 major + 100 minor + patch: of this header, and of the library that was loaded. */
#define SPLITPOINT_VERSION 100
int splitpoint_version(void);

/* ---- Results ----
 *
 * The functions below that return an int give one of these. Unless it is 0, your matrices are as they were,
 * except that a failure on a device may leave part of a gemm whose beta is 0.
 *
 *     0           Success.
 *     above 0     LAPACK's `info`: the matrix is singular or not positive definite, or an iteration failed.
 *     -1 to -99   That argument, counted from 1, is invalid.
 *     below -99   One of the following. */
#define SPLITPOINT_ERROR_POLICY (-100) /* The policy is missing, unreadable, or for other hardware. */
#define SPLITPOINT_ERROR_DEVICE (-101) /* A device is missing, has failed, or cannot do this. */
#define SPLITPOINT_ERROR_MEMORY (-102) /* The host has too little memory. */

/* Texts about this thread's calls. They are never null, and later calls overwrite them. */
const char* splitpoint_last_error(void);   /* Why the last failed call failed. */
const char* splitpoint_last_devices(void); /* Who made the last BLAS or LAPACK call: "cpu 25%, cuda:0 75%". */
const char* splitpoint_last_reason(void);  /* Why they did. splitpoint_alloc sets these two as well. */

/* ---- Which devices compute ----
 *
 * By default the stored policy decides: the rules that `splitpoint-cli policy` shows. The CPU makes the calls
 * that a policy leaves, and those that its devices decline or fail in. A choice holds for the whole process.
 * One that fails changes nothing. */

/* Follows a file from `splitpoint-cli policy -o FILE`. With NULL, reads the stored policy anew. If there is
 * none, that is an error, and yet ends an earlier choice: the CPU then makes every call. */
int splitpoint_use_policy(const char* file);

/* Divides every call among `count` devices, such as "cpu" and "cuda:0", by shares that add up to 1. A call
 * that these devices cannot make is an error. Only a matrix that is singular, nearly so, not finite or
 * extremely scaled may go to the CPU, which alone answers for it as LAPACK does. syevd and gesdd cannot be
 * divided, and go to the largest share. */
int splitpoint_use_split(int count, const char* const* devices, const double* shares);

/* ---- Memory ----
 *
 * Any memory will do, but a GPU copies pinned memory faster. This is pinned for the present accelerator, and
 * ordinary if there is none. It stays valid when the devices change. NULL means failure. */
void* splitpoint_alloc(size_t bytes);
int splitpoint_free(void* memory);

/* ---- BLAS ----
 *
 * The arguments are those of cblas_dgemm and so on. These constants equal CBLAS's, which serve as well.
 * Complex numbers are pairs of float (c) or of double (z), as in C and C++. */
#define SPLITPOINT_ROW_MAJOR 101
#define SPLITPOINT_COL_MAJOR 102
#define SPLITPOINT_NO_TRANS 111
#define SPLITPOINT_TRANS 112
#define SPLITPOINT_CONJ_TRANS 113
#define SPLITPOINT_UPPER 121
#define SPLITPOINT_LOWER 122
#define SPLITPOINT_NON_UNIT 131
#define SPLITPOINT_UNIT 132
#define SPLITPOINT_LEFT 141
#define SPLITPOINT_RIGHT 142

/* C = alpha op(A) op(B) + beta C */
int splitpoint_sgemm(int layout, int transa, int transb, int m, int n, int k, float alpha, const float* a,
                     int lda, const float* b, int ldb, float beta, float* c, int ldc);
int splitpoint_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha, const double* a,
                     int lda, const double* b, int ldb, double beta, double* c, int ldc);
int splitpoint_cgemm(int layout, int transa, int transb, int m, int n, int k, const void* alpha,
                     const void* a, int lda, const void* b, int ldb, const void* beta, void* c, int ldc);
int splitpoint_zgemm(int layout, int transa, int transb, int m, int n, int k, const void* alpha,
                     const void* a, int lda, const void* b, int ldb, const void* beta, void* c, int ldc);

/* One triangle of C = alpha op(A) op(A)' + beta C */
int splitpoint_ssyrk(int layout, int uplo, int trans, int n, int k, float alpha, const float* a, int lda,
                     float beta, float* c, int ldc);
int splitpoint_dsyrk(int layout, int uplo, int trans, int n, int k, double alpha, const double* a, int lda,
                     double beta, double* c, int ldc);
int splitpoint_csyrk(int layout, int uplo, int trans, int n, int k, const void* alpha, const void* a, int lda,
                     const void* beta, void* c, int ldc);
int splitpoint_zsyrk(int layout, int uplo, int trans, int n, int k, const void* alpha, const void* a, int lda,
                     const void* beta, void* c, int ldc);

/* B = alpha inverse(op(A)) B, or alpha B inverse(op(A)), for a triangular A */
int splitpoint_strsm(int layout, int side, int uplo, int transa, int diag, int m, int n, float alpha,
                     const float* a, int lda, float* b, int ldb);
int splitpoint_dtrsm(int layout, int side, int uplo, int transa, int diag, int m, int n, double alpha,
                     const double* a, int lda, double* b, int ldb);
int splitpoint_ctrsm(int layout, int side, int uplo, int transa, int diag, int m, int n, const void* alpha,
                     const void* a, int lda, void* b, int ldb);
int splitpoint_ztrsm(int layout, int side, int uplo, int transa, int diag, int m, int n, const void* alpha,
                     const void* a, int lda, void* b, int ldb);

/* ---- LAPACK ----
 *
 * The arguments are those of LAPACKE_dgetrf and so on. Pivots count rows from 1. */

/* LU: factor, solve with the factors, or both */
int splitpoint_sgetrf(int layout, int m, int n, float* a, int lda, int* ipiv);
int splitpoint_dgetrf(int layout, int m, int n, double* a, int lda, int* ipiv);
int splitpoint_cgetrf(int layout, int m, int n, void* a, int lda, int* ipiv);
int splitpoint_zgetrf(int layout, int m, int n, void* a, int lda, int* ipiv);
int splitpoint_sgetrs(int layout, char trans, int n, int nrhs, const float* a, int lda, const int* ipiv,
                      float* b, int ldb);
int splitpoint_dgetrs(int layout, char trans, int n, int nrhs, const double* a, int lda, const int* ipiv,
                      double* b, int ldb);
int splitpoint_cgetrs(int layout, char trans, int n, int nrhs, const void* a, int lda, const int* ipiv,
                      void* b, int ldb);
int splitpoint_zgetrs(int layout, char trans, int n, int nrhs, const void* a, int lda, const int* ipiv,
                      void* b, int ldb);
int splitpoint_sgesv(int layout, int n, int nrhs, float* a, int lda, int* ipiv, float* b, int ldb);
int splitpoint_dgesv(int layout, int n, int nrhs, double* a, int lda, int* ipiv, double* b, int ldb);
int splitpoint_cgesv(int layout, int n, int nrhs, void* a, int lda, int* ipiv, void* b, int ldb);
int splitpoint_zgesv(int layout, int n, int nrhs, void* a, int lda, int* ipiv, void* b, int ldb);

/* Cholesky: factor, solve with the factor, or both */
int splitpoint_spotrf(int layout, char uplo, int n, float* a, int lda);
int splitpoint_dpotrf(int layout, char uplo, int n, double* a, int lda);
int splitpoint_cpotrf(int layout, char uplo, int n, void* a, int lda);
int splitpoint_zpotrf(int layout, char uplo, int n, void* a, int lda);
int splitpoint_spotrs(int layout, char uplo, int n, int nrhs, const float* a, int lda, float* b, int ldb);
int splitpoint_dpotrs(int layout, char uplo, int n, int nrhs, const double* a, int lda, double* b, int ldb);
int splitpoint_cpotrs(int layout, char uplo, int n, int nrhs, const void* a, int lda, void* b, int ldb);
int splitpoint_zpotrs(int layout, char uplo, int n, int nrhs, const void* a, int lda, void* b, int ldb);
int splitpoint_sposv(int layout, char uplo, int n, int nrhs, float* a, int lda, float* b, int ldb);
int splitpoint_dposv(int layout, char uplo, int n, int nrhs, double* a, int lda, double* b, int ldb);
int splitpoint_cposv(int layout, char uplo, int n, int nrhs, void* a, int lda, void* b, int ldb);
int splitpoint_zposv(int layout, char uplo, int n, int nrhs, void* a, int lda, void* b, int ldb);

/* QR: factor, and form Q from the factors */
int splitpoint_sgeqrf(int layout, int m, int n, float* a, int lda, float* tau);
int splitpoint_dgeqrf(int layout, int m, int n, double* a, int lda, double* tau);
int splitpoint_cgeqrf(int layout, int m, int n, void* a, int lda, void* tau);
int splitpoint_zgeqrf(int layout, int m, int n, void* a, int lda, void* tau);
int splitpoint_sorgqr(int layout, int m, int n, int k, float* a, int lda, const float* tau);
int splitpoint_dorgqr(int layout, int m, int n, int k, double* a, int lda, const double* tau);
int splitpoint_cungqr(int layout, int m, int n, int k, void* a, int lda, const void* tau);
int splitpoint_zungqr(int layout, int m, int n, int k, void* a, int lda, const void* tau);

/* Eigenvalues of a symmetric or Hermitian matrix, ascending; with jobz 'V', its eigenvectors in `a` */
int splitpoint_ssyevd(int layout, char jobz, char uplo, int n, float* a, int lda, float* w);
int splitpoint_dsyevd(int layout, char jobz, char uplo, int n, double* a, int lda, double* w);
int splitpoint_cheevd(int layout, char jobz, char uplo, int n, void* a, int lda, float* w);
int splitpoint_zheevd(int layout, char jobz, char uplo, int n, void* a, int lda, double* w);

/* Singular values, descending; with jobz 'A', 'S' or 'O', singular vectors */
int splitpoint_sgesdd(int layout, char jobz, int m, int n, float* a, int lda, float* s, float* u, int ldu,
                      float* vt, int ldvt);
int splitpoint_dgesdd(int layout, char jobz, int m, int n, double* a, int lda, double* s, double* u, int ldu,
                      double* vt, int ldvt);
int splitpoint_cgesdd(int layout, char jobz, int m, int n, void* a, int lda, float* s, void* u, int ldu,
                      void* vt, int ldvt);
int splitpoint_zgesdd(int layout, char jobz, int m, int n, void* a, int lda, double* s, void* u, int ldu,
                      void* vt, int ldvt);

#ifdef __cplusplus
}
#endif

#endif
