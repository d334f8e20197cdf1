#pragma once

#include "engine/types/study.hpp"
#include "engine/workloads/gemm/site.hpp"

namespace splitpoint::workloads::gemm {

/// The CPU's time for pieces of one product, from timing a few corners of growing size. A threaded BLAS is
/// far slower on a small piece than its peak rate suggests, so one rate would not do.
class ProcessorProfile {
public:
    explicit ProcessorProfile(const Site& site);

    double seconds_for(const schedule::Rect& rect, int threads) const;
    DeviceCost summary() const;

private:
    struct Timed {
        double area;
        double seconds;
    };

    Site site_;
    std::vector<Timed> timed_;
};

} // namespace splitpoint::workloads::gemm
