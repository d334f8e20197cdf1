#pragma once

#include "engine/core/types/run.hpp"

namespace splitpoint::db {

/// What stands for the workload of a run of probes. Its `points` count its probes.
inline constexpr const char* probe_workload = "probe";

/// What a list shows of a run, read without its points.
struct RunSummary {
    RunId id = 0;
    std::string uid;
    std::string started;
    double duration_s = 0;
    RunStatus status = RunStatus::running;
    std::string message;
    std::string source;
    Annotation annotation;
    bool baseline = false;

    std::string workload;
    Precision precision = Precision::f64;
    MemoryMode memory = MemoryMode::pinned;
    std::vector<Shape> sizes;              ///< Planned or measured, in rising order.
    std::vector<std::string> devices;      ///< Ids, as in the plan.
    std::vector<std::string> device_names; ///< One for each id; the id itself where the name is unknown.
    std::string host;

    int points = 0;
    int bad_points = 0;               ///< Wrong or failed.
    std::optional<double> top_gflops; ///< Of its usable points.
    Method top_method = Method::none; ///< That of the top rate, where a method changes what a rate counts.
    /// If its plan asks for emulation: the accuracy, which is 0 for that of native arithmetic.
    std::optional<double> emulation;

    bool operator==(const RunSummary&) const = default;
};

/// A run must meet every condition that is set.
struct RunFilter {
    /// Words, each of which occurs in the name, tags, notes, source, host or devices. ASCII case is ignored.
    std::string text;
    std::optional<std::string> tag;
    std::optional<RunStatus> status;
    std::optional<bool> trusted;
    std::optional<std::string> host;
    std::optional<std::string> workload;
    std::optional<Precision> precision;
    std::optional<Shape> size; ///< It has a usable point of this size.
    std::optional<int> limit;  ///< Only so many of the newest.
    bool deleted = false;      ///< The runs that remove() has hidden, in place of the others.
};

} // namespace splitpoint::db
