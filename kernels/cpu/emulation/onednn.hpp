#pragma once

#include "kernels/cpu/emulation/layout.hpp"

#include <memory>
#include <string>

namespace splitpoint::kernels::cpu::emulation {

/// oneDNN's products, on the calling thread alone. One thread uses it at a time. The first one loads the
/// library. Every member throws DeviceError on failure.
class OneDnn {
public:
    OneDnn();
    ~OneDnn();

    /// "oneDNN 2.6.3"
    static std::string version();

    /// Without AMX or VNNI its sums may saturate.
    void multiply(const BlockProduct& product);

    /// The library's name for the code that does a large product: "brg:avx512_core_amx_int8"
    std::string implementation();

    /// Whether the largest bytes give sums that neither saturate nor pass through f32.
    bool is_exact();

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace splitpoint::kernels::cpu::emulation
