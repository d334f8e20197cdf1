#pragma once

#include <algorithm>

/// The least workspaces that LAPACK's documentation allows a call with something to compute. They are not
/// integers, whose squares could overflow.
namespace splitpoint::offload::least {

struct Lengths {
    double work = 0;
    double rwork = 0;
    double iwork = 0;
};

struct Job {
    double m = 0;
    double n = 0;
    char letter = 0; ///< Its `jobz`.
    bool complex = false;
};

constexpr Lengths nothing(Job /*job*/) {
    return {};
}

constexpr Lengths order(Job job) {
    return {job.m};
}

constexpr Lengths columns(Job job) {
    return {job.n};
}

constexpr Lengths syev(Job job) {
    return {(job.complex ? 2 : 3) * job.m - 1};
}

constexpr Lengths syevd(Job job) {
    const double n = job.m;
    if (n == 1) {
        return {1, 1, 1};
    }
    if (job.letter == 'N') {
        return {job.complex ? n + 1 : 2 * n + 1, n, 1};
    }
    return {job.complex ? n * (n + 2) : 2 * n * (n + 3) + 1, n * (2 * n + 5) + 1, 5 * n + 3};
}

constexpr Lengths syevr(Job job) {
    return {(job.complex ? 2 : 26) * job.m, 24 * job.m, 10 * job.m};
}

constexpr Lengths gesvd(Job job) {
    const double shorter = std::min(job.m, job.n);
    const double longer = std::max(job.m, job.n);
    return {job.complex ? 2 * shorter + longer : std::max(3 * shorter + longer, 5 * shorter)};
}

constexpr Lengths gesdd(Job job) {
    const double shorter = std::min(job.m, job.n);
    const double longer = std::max(job.m, job.n);
    const double square = shorter * shorter;
    switch (job.letter) {
    case 'N':
        return {job.complex ? 2 * shorter + longer : 3 * shorter + std::max(longer, 7 * shorter)};
    case 'O':
        return {job.complex ? 2 * square + 2 * shorter + longer
                            : 3 * shorter + std::max(longer, 5 * square + 4 * shorter)};
    case 'S':
        return {job.complex ? square + 3 * shorter : 4 * square + 7 * shorter};
    default:
        return {job.complex ? square + 2 * shorter + longer : 4 * square + 6 * shorter + longer};
    }
}

} // namespace splitpoint::offload::least
