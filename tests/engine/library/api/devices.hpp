#pragma once

#include <splitpoint.h>

#include <QString>

#include <array>

namespace splitpoint::testing {

/// Gives the device that share of every call, and the CPU the rest.
inline int split_with(const QString& device, double share) {
    const QByteArray id = device.toUtf8();
    const std::array ids{"cpu", id.constData()};
    const std::array shares{1 - share, share};
    return splitpoint_use_split(2, ids.data(), shares.data());
}

inline int use_cpu_alone() {
    const char* const id = "cpu";
    const double share = 1;
    return splitpoint_use_split(1, &id, &share);
}

/// Empty if there is none.
inline QString first_accelerator() {
    for (const char* id : {"cuda:0", "opencl:0"}) {
        if (split_with(id, 1) == 0) {
            return id;
        }
    }
    return {};
}

} // namespace splitpoint::testing
