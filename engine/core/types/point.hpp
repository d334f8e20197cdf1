#pragma once

#include "engine/core/types/plan.hpp"
#include "engine/core/types/timeline.hpp"

#include <optional>

namespace splitpoint {

/// What tells one point of a run from another.
struct Setting {
    Shape shape;
    Strategy strategy = Strategy::static_split;
    /// One fraction for each device; {1} on one device. Empty for dynamic points, and for imported ones that
    /// name no share.
    std::vector<double> shares;
    int chunks = 0; ///< Dynamic points only.
    LaunchOrder order = LaunchOrder::listed;
    std::string series;           ///< Imported points only: which of the file's series.
    Method method = Method::none; ///< None for baselines, and for a workload that has only one.
    int block = 0;                ///< 0 for baselines, and for a workload without blocks.

    bool operator==(const Setting&) const = default;
};

enum class PointStatus { ok, wrong, failed, skipped, imported };

struct Interval {
    double low = 0;
    double high = 0;

    bool operator==(const Interval&) const = default;
};

struct Timing {
    double median_s = 0;
    std::optional<Interval>
        interval_s;  ///< 95%, for the median. Absent when imported or from too few samples.
    int samples = 0; ///< 0 when imported without a count.
    double gflops = 0;

    bool operator==(const Timing&) const = default;
};

/// How operands reach an accelerator.
enum class Route {
    none,       ///< A CPU, or a device without work.
    pinned,     ///< They are pinned already.
    staged,     ///< Our threads copy them through pinned slots.
    registered, ///< They are pinned for the length of the execution.
    driver,     ///< The driver is handed pageable memory.
    resident,   ///< They are on the device already.
};

/// How much of a device's arithmetic was emulated. Both parts are fractions of its operations. What remains
/// was planned as native, because that ends sooner.
struct Emulated {
    double fraction = 0;
    double declined = 0; ///< It ran natively, as emulation could not promise the accuracy for those operands.
    int moduli = 0;      ///< The most that any part used.

    bool operator==(const Emulated&) const = default;
};

/// What one device really did in the sample nearest a point's median.
struct DeviceWork {
    double share = 0;
    double finish_s = 0; ///< From the common start to its last result in host memory.
    Precision computes_in = Precision::f64;
    int threads = 0; ///< BLAS threads of a CPU; staging threads of an accelerator.
    Route transfer = Route::none;
    std::int64_t uploaded_bytes = 0;
    std::int64_t downloaded_bytes = 0;
    std::int64_t minimum_bytes = 0; ///< If every element that its piece needs moved once.
    std::int64_t memory_bytes = 0;  ///< Device memory that its schedule uses.
    bool out_of_core = false;
    std::optional<double> clock_mhz;
    std::optional<double> power_w;
    std::optional<double> energy_j;   ///< For one execution.
    std::optional<Emulated> emulated; ///< Absent unless it was given work to emulate.

    bool operator==(const DeviceWork&) const = default;
};

/// A reason for doubt. The code is for programs; the message says what was seen and what to do about it.
struct Warning {
    std::string code;
    std::string message;

    bool operator==(const Warning&) const = default;
};

/// What else the CPU did while a point's size was sampled.
struct Conditions {
    double others_cores = 0; ///< How many of the run's cores other programs took, on average.
    double stolen_cores = 0; ///< How many a hypervisor took.
    double delay = 0;        ///< The fraction of the time for which they held up the worst-hit thread.
    double reference_s = 0;  ///< The median time of a fixed loop, which shows how fast a core was.

    bool operator==(const Conditions&) const = default;
};

struct Point {
    int id = 0; ///< Unique in its run. A later report with the same id replaces the earlier one.
    Setting setting;
    PointStatus status = PointStatus::ok;
    std::string message; ///< Why it is wrong, failed or skipped.

    std::optional<Timing> timing;  ///< Absent for wrong, failed and skipped points.
    std::vector<double> samples_s; ///< In the order taken.
    /// Taken after the winner was chosen, in turn with its rival, so that the choice cannot flatter them.
    std::vector<double> fresh_samples_s;
    /// Of an accelerator alone, in turn with its fresh samples, while the CPU's cores were kept busy to no
    /// end.
    std::vector<double> control_samples_s;
    std::optional<Conditions> conditions; ///< Absent where the system does not tell.
    std::optional<double> cold_s; ///< To the first result, with calibration, allocation and compilation.
    std::optional<double> error;  ///< Relative error of the whole result.

    std::vector<DeviceWork> work; ///< One for each device; empty when imported.
    int tile = 0;                 ///< cuBLASXt's best tile size.
    std::vector<Warning> labels;  ///< Such as `pinning-failed` and `above-peak`.
    Timeline timeline;

    bool operator==(const Point&) const = default;
};

/// The second device's fraction: as planned, or as a dynamic point ended. 0 on a single device.
std::optional<double> share_of(const Point& point);

/// Whether the point has a time that may be drawn and compared.
bool is_usable(const Point& point);

/// Whether others took enough of the CPU to change a time.
bool is_disturbed(const std::optional<Conditions>& conditions);

} // namespace splitpoint
