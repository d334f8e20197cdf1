#include "app/services/exec/summary.hpp"

#include "engine/core/plan/emulation.hpp"
#include "engine/core/protocol/json.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstring>

namespace splitpoint::exec {
namespace {

Calls calls_of(offload::Board& board, Precision precision) {
    const offload::Tally& tally = board.tally(precision);
    const offload::Count& offloaded = tally.offloaded;
    Calls calls{precision,       offloaded.calls, offloaded.flops,
                offloaded.calls, offloaded.flops, offloaded.seconds};
    for (const offload::Count& lane : tally.passed) {
        calls.count += lane.calls;
        calls.flops += lane.flops;
    }
    return calls;
}

std::string calls_line(const Calls& calls) {
    const std::string start =
        (calls.precision == Precision::f64 ? "dgemm: " : "sgemm: ") + counted(calls.count, "call");
    if (calls.offloaded == 0) {
        return start + ", none through Splitpoint";
    }
    return fmt::format("{}, {} through Splitpoint ({} of the work, in {}, at {})", start, calls.offloaded,
                       format_share(calls.offloaded_flops / calls.flops), format_seconds(calls.offloaded_s),
                       format_gflops(calls.offloaded_flops / calls.offloaded_s / 1e9));
}

} // namespace

Summary summary_of(offload::Board& board) {
    Summary summary{.emulated = {board.emulated.calls, board.emulated.flops, board.emulated_accuracy},
                    .setup_s = board.setup_s};
    for (const Precision precision : {Precision::f64, Precision::f32}) {
        if (const Calls calls = calls_of(board, precision); calls.count > 0) {
            summary.calls.push_back(calls);
        }
    }
    for (const offload::ShapeSet* set : {&board.large_shapes, &board.small_shapes}) {
        summary.has_all_shapes = summary.has_all_shapes && !set->overflowed;
        for (const auto& [hash, shape] : set->entries) {
            // A process may have died while it filled the slot in.
            if (gemm_flops(shape) > 0 && std::max({shape.m, shape.n, shape.k}) <= limits::dimension) {
                summary.shapes.push_back(shape);
            }
        }
    }
    std::ranges::sort(summary.shapes, std::greater{},
                      [](const Shape& shape) { return std::pair(gemm_flops(shape), shape); });
    const auto heed = [&](const char* code, const offload::Notice& notice) {
        if (notice.said) {
            const auto& text = notice.text;
            summary.warnings.push_back({code, {text.data(), strnlen(text.data(), text.size())}});
        }
    };
    heed("no-policy", board.no_policy);
    heed("device-failed", board.failure);
    heed("forked", board.forked);
    heed("no-memory", board.no_memory);
    heed("no-emulation", board.no_emulation);
    return summary;
}

std::vector<std::string> summary_lines(const Summary& summary) {
    if (summary.calls.empty()) {
        return {"the program made no sgemm or dgemm call through a shared library"};
    }
    std::vector<std::string> lines;
    std::ranges::transform(summary.calls, std::back_inserter(lines), calls_line);
    if (const EmulatedCalls& emulated = summary.emulated; emulated.count > 0) {
        lines.push_back(fmt::format("f64 was emulated{} in {}", accuracy_phrase(emulated.accuracy),
                                    counted(emulated.count, "call")));
    }
    if (const std::size_t count = summary.shapes.size(); count > 0) {
        lines.push_back(fmt::format("{}{} size{} {}", summary.has_all_shapes ? "" : "over ", count,
                                    count == 1 ? ":" : "s, the largest",
                                    format_shape(summary.shapes.front())));
    }
    if (summary.setup_s > 0) {
        lines.push_back("opening and calibrating devices took " + format_seconds(summary.setup_s));
    }
    return lines;
}

std::string summary_document(const Summary& summary, const Ending& ending) {
    Json json{{"exit_status", ending.status},        {"calls", Json::array()},
              {"setup_s", summary.setup_s},          {"sizes", Json::array()},
              {"all_sizes", summary.has_all_shapes}, {"warnings", json_of(summary.warnings)}};
    for (const Calls& calls : summary.calls) {
        json["calls"].push_back({{"precision", name_of(calls.precision)},
                                 {"count", calls.count},
                                 {"flops", calls.flops},
                                 {"offloaded", calls.offloaded},
                                 {"offloaded_flops", calls.offloaded_flops},
                                 {"offloaded_s", calls.offloaded_s}});
    }
    if (const EmulatedCalls& emulated = summary.emulated; emulated.count > 0) {
        json["emulated"] = {
            {"count", emulated.count}, {"flops", emulated.flops}, {"accuracy", emulated.accuracy}};
    }
    for (const Shape& shape : summary.shapes) {
        json["sizes"].push_back({{"m", shape.m}, {"n", shape.n}, {"k", shape.k}});
    }
    return dump_json(json, 2) + "\n";
}

std::string size_list(const Summary& summary) {
    std::string text =
        "# A program's products as M x N x K, the largest first. Measure them with --sizes @FILE\n";
    text += summary.has_all_shapes ? "" : "# It had more sizes than could be kept.\n";
    for (const Shape& shape : summary.shapes) {
        text += format_shape(shape) + "\n";
    }
    return text;
}

} // namespace splitpoint::exec
