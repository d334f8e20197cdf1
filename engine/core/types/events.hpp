#pragma once

#include "engine/core/types/hardware.hpp"
#include "engine/core/types/probe.hpp"
#include "engine/core/types/study.hpp"

#include <variant>

namespace splitpoint {

/// What a worker is asked. Without a plan it reports the hardware and ends.
struct Request {
    std::optional<Plan> plan;
    int first_point_id = 0;    ///< Above the stored ones, when the points will join an existing run.
    std::vector<Setting> skip; ///< Settings that the run has already, and that are not measured again.
    double heartbeat_s = 0;    ///< If above 0, the worker is never silent for longer: it sends an empty line.
    /// If true, the run keeps its studies, so time against error is not measured again.
    std::optional<bool> points_only;

    bool operator==(const Request&) const = default;
};

namespace event {

/// The whole answer to a request without a plan.
struct Detected {
    Hardware hardware;

    bool operator==(const Detected&) const = default;
};

/// The plan cannot run on this machine. Nothing was allocated, and no run is to be stored.
struct Refused {
    std::string message;

    bool operator==(const Refused&) const = default;
};

struct Started {
    std::string version;
    Hardware hardware;
    Plan plan; ///< With the worker's choices filled in.

    bool operator==(const Started&) const = default;
};

struct Progress {
    double fraction = 0;
    std::optional<double> seconds_left;
    std::string activity;

    bool operator==(const Progress&) const = default;
};

/// The last event of a run. Without it the worker died.
struct Finished {
    std::optional<std::string> failure; ///< Why the run as a whole could not go on.

    bool operator==(const Finished&) const = default;
};

} // namespace event

using Event = std::variant<event::Detected, event::Refused, event::Started, event::Progress, Point, Study,
                           Warning, event::Finished, ProbeResult>;

} // namespace splitpoint
