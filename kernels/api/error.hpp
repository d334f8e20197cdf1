#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

namespace splitpoint::kernels {

/// A vendor call failed. The message names the call and the vendor's status.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Narrows a size for a vendor interface that takes fewer bits.
template <class To>
To narrow(std::int64_t value) {
    if (!std::in_range<To>(value)) {
        throw DeviceError("the dimension " + std::to_string(value) +
                          " is too large for this device's library");
    }
    return static_cast<To>(value);
}

} // namespace splitpoint::kernels
