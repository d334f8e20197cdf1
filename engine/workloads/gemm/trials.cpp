#include "engine/workloads/gemm/trials.hpp"

#include "engine/workloads/gemm/processor_part.hpp"

#include <cmath>

namespace splitpoint::workloads::gemm {
namespace {

class DynamicTrial final : public PartsTrial {
public:
    DynamicTrial(const Setting& setting, Divider& divider, Operands& operands)
        : PartsTrial(divider.machine(), operands, setting.order), shape_(setting.shape),
          chunks_(setting.chunks) {
        const Staffing staffing = divider.staff_for_claims();
        for (std::size_t device = 0; device < divider.machine().size(); ++device) {
            const Site site = divider.site(device);
            const Feed feed{&queue_, device};
            const double whole_s = divider.seconds_for(device, {site.result()}, staffing);
            predicted_s_.push_back(whole_s);
            if (site.unit().processor) {
                const ProcessorProfile& profile = divider.processor(device);
                const auto seconds_for = [&profile, staffing](const schedule::Rect& rect) {
                    return profile.seconds_for(rect, staffing.threads);
                };
                takers_.push_back({whole_s, seconds_for, false});
                give(device, std::make_unique<ProcessorPart>(site, staffing.threads, feed));
            } else {
                const AcceleratorProfile& profile = divider.accelerator(device);
                takers_.push_back({whole_s, unoverlapped_time(site.product, profile.summary()), true});
                give(device, std::make_unique<AcceleratorPart>(
                                 site, profile.assign_for_claims(staffing.stagers), feed));
            }
        }
    }

    Execution execute(Purpose purpose) override {
        queue_.emplace(shape_.m, shape_.n, chunks_, takers_);
        Execution execution = PartsTrial::execute(purpose);
        // A device that did much of the work has shown its real speed beside the others.
        for (std::size_t device = 0; purpose == Purpose::sample && device < takers_.size(); ++device) {
            if (const DeviceWork& work = execution.work[device]; work.share > 0.25) {
                // Bounded, since a device's fixed costs make it look the slower the less it is given.
                const double shown_s = std::min(work.finish_s / work.share, 1.3 * predicted_s_[device]);
                takers_[device].whole_s = std::lerp(takers_[device].whole_s, shown_s, 0.5);
            }
        }
        return execution;
    }

private:
    /// Claims are made while the clock runs, so their estimate cannot be a simulation.
    static std::function<double(const schedule::Rect&)> unoverlapped_time(const kernels::Gemm& product,
                                                                          const DeviceCost& cost) {
        return [product, cost](const schedule::Rect& rect) {
            const auto element = static_cast<double>(kernels::element_bytes(product.precision));
            const double up = element * (rect.rows.size() + rect.columns.size()) * product.k;
            return 3 * cost.fixed_s + up / cost.upload_bytes_per_s +
                   element * rect.area() / cost.download_bytes_per_s +
                   2.0 * rect.area() * product.k / (cost.gflops * 1e9);
        };
    }

    Shape shape_;
    int chunks_;
    std::vector<double> predicted_s_;
    std::vector<schedule::Taker> takers_;
    std::optional<schedule::ChunkQueue> queue_;
};

} // namespace

Execution PartsTrial::execute(Purpose purpose) {
    std::vector<execute::Part*> parts(parts_.size());
    std::ranges::transform(parts_, parts.begin(), [](const auto& part) { return part.get(); });
    operands_.reset_result(purpose == Purpose::check);
    Execution execution = execute::launch(machine_, parts, purpose, order_);
    for (std::size_t device = 0; device < parts.size(); ++device) {
        if (parts[device] == nullptr) {
            execution.work[device].computes_in = operands_.product().precision;
        }
    }
    return execution;
}

std::unique_ptr<Trial> make_static_trial(const Setting& setting, Divider& divider, Operands& operands) {
    const std::vector<schedule::Region> regions = divider.regions(setting.shares);
    const Staffing staffing = divider.staff(regions);
    const auto slowest_s = [&] { return std::ranges::max(divider.seconds_for(regions, staffing)); };
    auto trial = std::make_unique<PartsTrial>(divider.machine(), operands, setting.order);
    for (std::size_t device = 0; device < regions.size(); ++device) {
        if (regions[device].area() == 0) {
            continue;
        }
        const Site site = divider.site(device);
        if (site.unit().processor) {
            trial->give(device,
                        std::make_unique<ProcessorPart>(site, staffing.threads, regions[device].rects()));
        } else {
            const Assignment assignment =
                divider.accelerator(device).assign_by_trial(regions[device], staffing.stagers, slowest_s);
            trial->give(device, std::make_unique<AcceleratorPart>(site, assignment, regions[device]));
        }
    }
    return trial;
}

std::unique_ptr<Trial> make_dynamic_trial(const Setting& setting, Divider& divider, Operands& operands) {
    return std::make_unique<DynamicTrial>(setting, divider, operands);
}

} // namespace splitpoint::workloads::gemm
