#pragma once

#include "engine/library/preload/arguments.hpp"

/// What a call asks for, as far as every call must be read: this is on the path of the smallest.
namespace splitpoint::offload {

enum class Work { invalid, none, some };

struct Reading {
    Work work = Work::invalid; ///< A call that only asks how much workspace it needs is invalid too.
    /// A gemm's is that of the row-major product, so a column-major call has M and N swapped.
    Shape shape;
    bool vectors = false;
    double waste = 1; ///< A factor of Likeness::waste, for a call that wants only some of the results.
};

/// The arguments of a routine that is taken are checked as the reference BLAS and LAPACK check them, but for
/// the lengths of its workspaces.
Reading read_call(const Arguments& arguments);

/// What gesvd's letters would be for U and for V': A for all vectors, S for as many as there are singular
/// values, O for those in place of the matrix, and N for none.
struct SvdJobs {
    char left = 'N';
    char right = 'N';
};

SvdJobs svd_jobs(const Arguments& arguments, const Shape& shape);

/// Of hemm and herk.
inline bool is_hermitian(Entry entry) {
    return entry.routine().real_name.empty();
}

} // namespace splitpoint::offload
