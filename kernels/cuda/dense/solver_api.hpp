#pragma once

#include <cublas_v2.h>

// Only the types are used, as the library is loaded at run time. Not every toolkit has its header.
#ifdef SPLITPOINT_HAS_CUSOLVERDN_H
#include <cusolverDn.h>
#else
#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses)
enum cusolverStatus_t : int { CUSOLVER_STATUS_SUCCESS = 0 };
enum cusolverEigMode_t : int { CUSOLVER_EIG_MODE_NOVECTOR = 0, CUSOLVER_EIG_MODE_VECTOR = 1 };
using cusolverDnHandle_t = struct cusolverDnContext*;
using cusolverDnParams_t = struct cusolverDnParams*;
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t*);
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t);
cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t*);
cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t);
cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t, cudaStream_t);

#define SPLITPOINT_TYPED(letter, T)                                                                          \
    cusolverStatus_t cusolverDn##letter##potrf_bufferSize(cusolverDnHandle_t, cublasFillMode_t, int, T*,     \
                                                          int, int*);                                        \
    cusolverStatus_t cusolverDn##letter##potrf(cusolverDnHandle_t, cublasFillMode_t, int, T*, int, T*, int,  \
                                               int*);                                                        \
    cusolverStatus_t cusolverDn##letter##getrf_bufferSize(cusolverDnHandle_t, int, int, T*, int, int*);      \
    cusolverStatus_t cusolverDn##letter##getrf(cusolverDnHandle_t, int, int, T*, int, T*, int*, int*);
SPLITPOINT_TYPED(S, float)
SPLITPOINT_TYPED(D, double)
SPLITPOINT_TYPED(C, cuComplex)
SPLITPOINT_TYPED(Z, cuDoubleComplex)
#undef SPLITPOINT_TYPED

// The 64-bit routines take each array after its type. A matrix also has its leading dimension.
#define SPLITPOINT_MATRIX cudaDataType, void*, std::int64_t
#define SPLITPOINT_GENERIC(name, ...)                                                                        \
    cusolverStatus_t cusolverDnX##name##_bufferSize(cusolverDnHandle_t, cusolverDnParams_t, __VA_ARGS__,     \
                                                    cudaDataType, std::size_t*, std::size_t*);               \
    cusolverStatus_t cusolverDnX##name(cusolverDnHandle_t, cusolverDnParams_t, __VA_ARGS__, cudaDataType,    \
                                       void*, std::size_t, void*, std::size_t, int* SPLITPOINT_LAST);
#define SPLITPOINT_LAST
SPLITPOINT_GENERIC(geqrf, std::int64_t, std::int64_t, SPLITPOINT_MATRIX, cudaDataType, void*)
SPLITPOINT_GENERIC(syevd, cusolverEigMode_t, cublasFillMode_t, std::int64_t, SPLITPOINT_MATRIX, cudaDataType,
                   void*)
SPLITPOINT_GENERIC(gesvd, signed char, signed char, std::int64_t, std::int64_t, SPLITPOINT_MATRIX,
                   cudaDataType, void*, SPLITPOINT_MATRIX, SPLITPOINT_MATRIX)
#undef SPLITPOINT_LAST
#define SPLITPOINT_LAST , double*
SPLITPOINT_GENERIC(gesvdp, cusolverEigMode_t, int, std::int64_t, std::int64_t, SPLITPOINT_MATRIX,
                   cudaDataType, void*, SPLITPOINT_MATRIX, SPLITPOINT_MATRIX)
#undef SPLITPOINT_LAST
#undef SPLITPOINT_GENERIC
#undef SPLITPOINT_MATRIX
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
#endif
