#pragma once

#include "engine/ops/gemm/accelerator_profile.hpp"

#include <set>
#include <tuple>

namespace splitpoint::offload {

/// Chooses accelerators' schedules for a stream of products. It calibrates on operands of its own, once for
/// each precision and order of size, so the program's memory is never used for trials.
class Advisor {
public:
    /// Calibrates and checks the device, unless that has been done for such a product. Throws if the device
    /// fails or computes wrongly, and Unsuitable if it lacks the precision or cannot emulate.
    void prepare(execute::Unit& unit, const ops::gemm::Product& product);

    /// After `prepare`.
    ops::gemm::Assignment assign(execute::Unit& unit, const ops::gemm::Product& product,
                                 const schedule::Region& region);

private:
    /// A device, a precision, an order of size, and the accuracy if it emulates.
    using Scale = std::tuple<int, kernels::Precision, std::int64_t, std::optional<double>>;
    /// The numbers that describe a device's piece of a product.
    using Piece = std::array<std::int64_t, 11>;

    static Scale scale_of(const execute::Unit& unit, const ops::gemm::Product& product);
    void calibrate(execute::Unit& unit, const Scale& scale);

    std::map<Scale, ops::gemm::Calibration> costs_;
    std::set<std::pair<int, kernels::Precision>> large_kernel_checked_; ///< By device.
    std::map<std::pair<Scale, Piece>, ops::gemm::Assignment> assignments_;
};

} // namespace splitpoint::offload
