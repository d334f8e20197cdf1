#include "tests/engine/library/operations/caller.hpp"

#include "tests/engine/ops/rig/rig.hpp"

namespace splitpoint::testing {

Caller::Caller(const std::vector<std::string>& ids, const std::vector<double>& shares, std::int64_t cap_bytes)
    : offloader_(
          *board_,
          [this, ids](const auto& /*wanted*/) {
              std::vector<kernels::Device> devices(ids.size());
              std::ranges::transform(ids, devices.begin(), [&](const std::string& id) {
                  return id.starts_with("sim:") ? make_simulated_gpu(id, gpus.at(id.back() - '0'))
                                                : open_device(id);
              });
              return devices;
          },
          offload::Offloader::Cpu::opened) {
    offload::Orders& orders = board_->orders;
    for (const std::string& id : ids) {
        id.copy(orders.devices.at(orders.device_count++).id.data(), id.size());
    }
    orders.device_memory_bytes = cap_bytes;
    orders.fixed_shares = true;
    std::ranges::copy(shares, rule_.shares.begin());
}

offload::Reply Caller::offer(offload::Call call) {
    call.precision = precision;
    return offloader_.perform(rule_, call);
}

void Caller::make(const offload::Call& call) {
    if (offer(call).fate != offload::Fate::offloaded) {
        throw std::runtime_error(offloader_.trouble());
    }
}

void Caller::expect_near(const PlainMatrix& found, const PlainMatrix& expected, const char* what) const {
    const double error = distance(found, expected);
    if (error > (real_precision(precision) == kernels::Precision::f64 ? 1e-12 : 2e-4)) {
        throw std::runtime_error(std::string(what) + " is off by " + std::to_string(error));
    }
}

void Caller::expect(bool condition, const char* what) {
    if (!condition) {
        throw std::runtime_error(std::string("it does not hold that ") + what);
    }
}

} // namespace splitpoint::testing
