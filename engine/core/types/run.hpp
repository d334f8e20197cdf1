#pragma once

#include "engine/core/types/hardware.hpp"
#include "engine/core/types/probe.hpp"
#include "engine/core/types/profile.hpp"
#include "engine/core/types/study.hpp"

namespace splitpoint {

using RunId = std::int64_t;

enum class RunStatus { running, done, stopped, interrupted, failed };

/// What the user wrote about a run.
struct Annotation {
    std::string name;
    std::vector<std::string> tags;
    std::string notes;
    std::optional<std::string> untrusted; ///< The reason. Such a run is left out of recommendations.

    bool operator==(const Annotation&) const = default;
};

/// How a worker is started on another machine.
struct Remote {
    std::string via;    ///< A command prefix: `ssh gpubox`.
    std::string folder; ///< Where the portable archive lies there; empty if the worker is on its PATH.

    bool operator==(const Remote&) const = default;
};

struct Run {
    RunId id = 0;        ///< In one database.
    std::string uid;     ///< The same in every database and export, so that importing twice adds nothing.
    std::string started; ///< UTC, as 2026-01-31T09:30:00Z.
    double duration_s = 0;
    RunStatus status = RunStatus::running;
    std::string message; ///< Why it failed or was interrupted.
    std::string version; ///< Of the product that measured it; empty for other people's results.
    std::string source;  ///< The name of the file that it was imported from; empty if measured here.
    Annotation annotation;
    Plan plan;
    std::optional<Hardware> hardware; ///< Absent for imported tables.
    std::vector<Warning> warnings;
    std::vector<Point> points;
    std::vector<Study> studies;
    std::vector<ProbeResult> probes; ///< Of Goal::probe, which has no points.
    /// It is a command, so it stays in the database: no export has it, and no file can bring one in.
    std::optional<Remote> remote;
    std::optional<Profile> profile; ///< Of the workload `profile_workload`, which has no points.

    bool operator==(const Run&) const = default;
};

/// Null if the run's hardware is unknown or has no such device.
const DeviceInfo* device_in(const Run& run, const std::string& id);

} // namespace splitpoint
