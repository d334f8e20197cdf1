#include "engine/ops/gemm/processor_profile.hpp"

#include "engine/ops/common/timing.hpp"
#include "engine/ops/gemm/planner/costs.hpp"
#include "engine/ops/gemm/planner/partition.hpp"

#include <cmath>

namespace splitpoint::ops::gemm {
namespace {

class ProcessorProfile final : public Profile {
public:
    ProcessorProfile(execute::Unit& unit, const Product& product, double long_enough_s)
        : unit_(unit), product_(product), threads_(unit.machine.threads()), long_enough_s_(long_enough_s) {}

    double seconds_for(const Region& region, const CoreDivision& cores) override {
        double seconds = 0;
        for (const Rect& rect : region.rects()) {
            seconds += call_s(rect) * threads_ / cores.threads;
        }
        return seconds;
    }

    schedule::Taker taker(const CoreDivision& cores) override {
        const auto seconds = [this, cores](const Rect& claim) { return seconds_for({claim}, cores); };
        return {seconds(product_.result()), seconds};
    }

    std::unique_ptr<execute::Part> part_for(const Region& region, const CoreDivision& cores,
                                            const std::function<double()>& /*slowest_s*/) override {
        return processor_part(unit_, product_, cores.threads, region);
    }

    std::unique_ptr<execute::Part> part_for(const execute::Claims& claims,
                                            const CoreDivision& cores) override {
        const auto planner = [this] {
            return make_processor_planner(product_.call, product_.result(), product_.emulation,
                                          product_.placement(unit_));
        };
        return make_processor_part(unit_, std::make_shared<execute::Job>(planner, claims, product_.stores()),
                                   cores.threads);
    }

    DeviceCost summary() override {
        const double seconds = call_s(product_.result());
        return {.gflops = schedule::flops_of(product_.call) / seconds / 1e9,
                .fixed_s = corners_.front().seconds};
    }

private:
    struct Corner {
        double area;
        double seconds;
    };

    /// Only when a time is first asked for: a fixed piece in pinned memory needs none.
    void calibrate() {
        const Rect whole = product_.result();
        std::vector<Corner> corners;
        for (std::int64_t area = 256; corners_.empty(); area *= 4) {
            const double share = std::min(1.0, static_cast<double>(area) / static_cast<double>(whole.area()));
            // The corner that a split of this share would give the CPU.
            const std::array shares{1 - share, share};
            const Rect corner =
                share > 0.5 ? whole : divide_result(product_.call.m, product_.call.n, shares)[1].outer;
            const double packed = packed_area(corner, threads_);
            if (corners.empty() || packed > corners.back().area) {
                const auto part = processor_part(unit_, product_, threads_, {corner});
                corners.push_back({packed, typical_seconds(alone(unit_, *part), long_enough_s_ / 2)});
            }
            if (corner == whole || corners.back().seconds > long_enough_s_) {
                corners_ = corners;
            }
        }
    }

    double call_s(const Rect& rect) {
        calibrate();
        const double area = packed_area(rect, threads_);
        const auto above = std::ranges::lower_bound(corners_, area, {}, &Corner::area);
        if (above == corners_.begin()) {
            return above->seconds;
        }
        const Corner& below = *(above - 1);
        if (above != corners_.end()) {
            return std::lerp(below.seconds, above->seconds, (area - below.area) / (above->area - below.area));
        }
        // Packing grows with a piece's side and multiplying with its area. The last two timings tell the mix.
        double multiplying = 1;
        if (corners_.size() > 1) {
            const Corner& before = *(above - 2);
            const double side = std::sqrt(before.area / below.area);
            multiplying =
                std::clamp((side - before.seconds / below.seconds) / (side - side * side), 0.6, 1.0);
        }
        return below.seconds * std::lerp(std::sqrt(area / below.area), area / below.area, multiplying);
    }

    execute::Unit& unit_;
    Product product_;
    int threads_;
    double long_enough_s_;
    std::vector<Corner> corners_;
};

/// Beside another device, it takes whichever method is quicker. Alone it emulates, as the point is meant to.
class MixedProfile final : public Profile {
public:
    MixedProfile(execute::Unit& unit, const Product& product, double long_enough_s)
        : whole_(product.result()), emulated_(unit, product, long_enough_s),
          native_(unit, {product.call, product.host}, long_enough_s) {}

    double seconds_for(const Region& region, const CoreDivision& cores) override {
        return profile_for(region, cores).seconds_for(region, cores);
    }

    schedule::Taker taker(const CoreDivision& cores) override {
        return quicker({whole_}, cores).taker(cores);
    }

    std::unique_ptr<execute::Part> part_for(const Region& region, const CoreDivision& cores,
                                            const std::function<double()>& slowest_s) override {
        return profile_for(region, cores).part_for(region, cores, slowest_s);
    }

    std::unique_ptr<execute::Part> part_for(const execute::Claims& claims,
                                            const CoreDivision& cores) override {
        return quicker({whole_}, cores).part_for(claims, cores);
    }

    DeviceCost summary() override { return emulated_.summary(); }

private:
    Profile& quicker(const Region& region, const CoreDivision& cores) {
        return emulated_.seconds_for(region, cores) < native_.seconds_for(region, cores) ? emulated_
                                                                                         : native_;
    }

    Profile& profile_for(const Region& region, const CoreDivision& cores) {
        return region.area() == whole_.area() ? emulated_ : quicker(region, cores);
    }

    Rect whole_;
    ProcessorProfile emulated_;
    ProcessorProfile native_;
};

} // namespace

std::unique_ptr<Profile> make_processor_profile(execute::Unit& unit, const Product& product,
                                                double long_enough_s) {
    if (product.emulation && product.emulation->may_mix && unit.machine.size() > 1) {
        return std::make_unique<MixedProfile>(unit, product, long_enough_s);
    }
    return std::make_unique<ProcessorProfile>(unit, product, long_enough_s);
}

} // namespace splitpoint::ops::gemm
