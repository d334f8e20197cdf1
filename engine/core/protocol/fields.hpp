#pragma once

#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/types/events.hpp"
#include "engine/core/types/run.hpp"

/// The keys of every type, listed once for both writing and reading. `visit(key, member)` is one key, and
/// `visit.flat(key, member)` an optional struct whose keys stand beside its owner's, present when `key` is.
/// `visit.option(option, plan)` is a workload's option. The writer passes through here without changing
/// anything.
namespace splitpoint::protocol {

void fields(auto& visit, Shape& shape) {
    visit("m", shape.m);
    visit("n", shape.n);
    visit("k", shape.k);
}

void fields(auto& visit, Plan& plan) {
    visit("name", plan.name);
    visit("goal", plan.goal);
    visit("workload", plan.workload);
    visit("precision", plan.precision);
    visit("sizes", plan.sizes);
    visit("devices", plan.devices);
    visit("strategy", plan.strategies);
    visit("steps", plan.steps);
    visit("shares", plan.shares);
    visit("chunks", plan.chunks);
    visit("launch_order", plan.launch_orders);
    visit("memory", plan.memory);
    visit("device_memory", plan.device_memory_bytes);
    visit("threads", plan.threads);
    visit("samples", plan.samples);
    visit("tolerance", plan.tolerance);
    visit("budget", plan.budget_s);
    visit("seed", plan.seed);
    visit("reuse", plan.reuse);
    for (const WorkloadOption* option : workload_options()) {
        visit.option(*option, plan);
    }
    visit("methods", plan.methods);
    visit("blocks", plan.blocks);
    visit("probes", plan.probes);
    visit("sustain", plan.sustain_s);
    visit("a", plan.a_file);
    visit("b", plan.b_file);
    visit("output", plan.output_file);
}

void fields(auto& visit, Warning& warning) {
    visit("code", warning.code);
    visit("message", warning.message);
}

void fields(auto& visit, DeviceInfo& device) {
    visit("id", device.id);
    visit("name", device.name);
    visit("memory_bytes", device.memory_bytes);
    visit("driver", device.driver);
    visit("library", device.library);
    visit("kernel", device.kernel);
    visit("link", device.link);
    visit("pci_address", device.pci_address);
    visit("compute_units", device.compute_units);
    visit("clock_mhz", device.clock_mhz);
    visit("shares_cpu_cores", device.shares_cpu_cores);
    visit("unsupported", device.unsupported);
    visit("peak_gflops", device.peak_gflops);
    visit("shares_host_memory", device.shares_host_memory);
    visit("slice_sizes", device.slice_sizes);
    visit("no_slices", device.no_slices);
}

void fields(auto& visit, Cache& cache) {
    visit("name", cache.name);
    visit("bytes", cache.bytes);
    visit("count", cache.count);
    visit("cores", cache.cores);
}

void fields(auto& visit, CpuInfo& cpu) {
    visit("model", cpu.model);
    visit("physical_cores", cpu.physical_cores);
    visit("small_cores", cpu.small_cores);
    visit("logical_cores", cpu.logical_cores);
    visit("usable_cores", cpu.usable_cores);
    visit("numa_nodes", cpu.numa_nodes);
    visit("caches", cpu.caches);
    visit("instruction_sets", cpu.instruction_sets);
    visit("memory_bytes", cpu.memory_bytes);
}

void fields(auto& visit, UnavailableBackend& backend) {
    visit("name", backend.name);
    visit("reason", backend.reason);
}

void fields(auto& visit, Hardware& hardware) {
    visit("host", hardware.host);
    visit("system", hardware.system);
    visit("cpu", hardware.cpu);
    visit("devices", hardware.devices);
    visit("unavailable", hardware.unavailable);
    visit("default_devices", hardware.default_devices);
    visit("warnings", hardware.warnings);
}

void fields(auto& visit, Span& span) {
    visit("device", span.device);
    visit("activity", span.activity);
    visit("start_s", span.start_s);
    visit("end_s", span.end_s);
    visit("amount", span.amount);
    visit("moduli", span.moduli);
}

void fields(auto& visit, Timeline& timeline) {
    visit("total_s", timeline.total_s);
    visit("spans", timeline.spans);
}

void fields(auto& visit, Emulated& emulated) {
    visit("fraction", emulated.fraction);
    visit("declined", emulated.declined);
    visit("moduli", emulated.moduli);
}

void fields(auto& visit, DeviceWork& work) {
    visit("share", work.share);
    visit("finish_s", work.finish_s);
    visit("computes_in", work.computes_in);
    visit("threads", work.threads);
    visit("transfer", work.transfer);
    visit("uploaded_bytes", work.uploaded_bytes);
    visit("downloaded_bytes", work.downloaded_bytes);
    visit("minimum_bytes", work.minimum_bytes);
    visit("memory_bytes", work.memory_bytes);
    visit("out_of_core", work.out_of_core);
    visit("clock_mhz", work.clock_mhz);
    visit("power_w", work.power_w);
    visit("energy_j", work.energy_j);
    visit("emulated", work.emulated);
}

void fields(auto& visit, Interval& interval) {
    visit("ci_low_s", interval.low);
    visit("ci_high_s", interval.high);
}

void fields(auto& visit, Timing& timing) {
    visit("median_s", timing.median_s);
    visit.flat("ci_low_s", timing.interval_s);
    visit("samples", timing.samples);
    visit("gflops", timing.gflops);
}

void fields(auto& visit, Setting& setting) {
    fields(visit, setting.shape);
    visit("strategy", setting.strategy);
    visit("shares", setting.shares);
    visit("chunks", setting.chunks);
    visit("launch_order", setting.order);
    visit("series", setting.series);
    visit("method", setting.method);
    visit("block", setting.block);
}

void fields(auto& visit, Conditions& conditions) {
    visit("others_cores", conditions.others_cores);
    visit("stolen_cores", conditions.stolen_cores);
    visit("delay", conditions.delay);
    visit("reference_s", conditions.reference_s);
}

void fields(auto& visit, Point& point) {
    visit("id", point.id);
    fields(visit, point.setting);
    visit("status", point.status);
    visit("message", point.message);
    visit.flat("median_s", point.timing);
    visit("samples_s", point.samples_s);
    visit("fresh_samples_s", point.fresh_samples_s);
    visit("control_samples_s", point.control_samples_s);
    visit("conditions", point.conditions);
    visit("cold_s", point.cold_s);
    visit("error", point.error);
    visit("work", point.work);
    visit("tile", point.tile);
    visit("labels", point.labels);
    visit("timeline", point.timeline);
}

void fields(auto& visit, DeviceCost& cost) {
    visit("gflops", cost.gflops);
    visit("upload_bytes_per_s", cost.upload_bytes_per_s);
    visit("download_bytes_per_s", cost.download_bytes_per_s);
    visit("fixed_s", cost.fixed_s);
}

void fields(auto& visit, Prediction& prediction) {
    visit("share", prediction.share);
    visit("seconds", prediction.seconds);
}

void fields(auto& visit, Model& model) {
    visit("devices", model.devices);
    visit("curve", model.curve);
}

void fields(auto& visit, ReuseStep& step) {
    visit("products", step.products);
    visit("seconds", step.seconds);
}

void fields(auto& visit, Reuse& reuse) {
    visit("device", reuse.device);
    visit("upload_s", reuse.upload_s);
    visit("steps", reuse.steps);
    visit("uploading_each_time_s", reuse.uploading_each_time_s);
    visit("cpu_s", reuse.cpu_s);
}

void fields(auto& visit, Alternative& alternative) {
    visit("precision", alternative.precision);
    visit("method", alternative.method);
    visit("accuracy", alternative.accuracy);
    visit("moduli", alternative.moduli);
    fields(visit, alternative.timing);
    visit("error", alternative.error);
    visit("element_error", alternative.element_error);
}

void fields(auto& visit, Tradeoff& tradeoff) {
    visit("device", tradeoff.device);
    visit("alternatives", tradeoff.alternatives);
}

void fields(auto& visit, Study& study) {
    fields(visit, study.shape);
    visit("model", study.model);
    visit("reuse", study.reuse);
    visit("tradeoff", study.tradeoff);
}

void fields(auto& visit, ProbeStep& step) {
    visit("x", step.x);
    visit("y", step.y);
}

void fields(auto& visit, ProbeCurve& curve) {
    visit("name", curve.name);
    visit("x_unit", curve.x_unit);
    visit("y_unit", curve.y_unit);
    visit("steps", curve.steps);
}

void fields(auto& visit, ProbeResult& probe) {
    visit("device", probe.device);
    visit("name", probe.name);
    visit("value", probe.value);
    visit("unit", probe.unit);
    visit("status", probe.status);
    visit("message", probe.message);
    visit("ci_low", probe.low);
    visit("ci_high", probe.high);
    visit("samples", probe.samples);
    visit("theoretical", probe.theoretical);
    visit("clock_mhz", probe.clock_mhz);
    visit("power_w", probe.power_w);
    visit("curves", probe.curves);
}

void fields(auto& visit, CallGroup& calls) {
    visit("name", calls.name);
    visit("precision", calls.precision);
    fields(visit, calls.shape);
    visit("vectors", calls.vectors);
    visit("within", calls.within);
    visit("count", calls.count);
    visit("seconds", calls.seconds);
    visit("flops", calls.flops);
}

void fields(auto& visit, Profile& profile) {
    visit("command", profile.command);
    visit("folder", profile.folder);
    visit("exit_status", profile.exit_status);
    visit("wall_s", profile.wall_s);
    visit("busy_s", profile.busy_s);
    visit("calls", profile.calls);
}

void fields(auto& visit, Annotation& annotation) {
    visit("name", annotation.name);
    visit("tags", annotation.tags);
    visit("notes", annotation.notes);
    visit("untrusted", annotation.untrusted);
}

void fields(auto& visit, Run& run) {
    visit("id", run.id);
    visit("uid", run.uid);
    visit("started", run.started);
    visit("duration_s", run.duration_s);
    visit("status", run.status);
    visit("message", run.message);
    visit("version", run.version);
    visit("source", run.source);
    fields(visit, run.annotation);
    visit("plan", run.plan);
    visit("hardware", run.hardware);
    visit("warnings", run.warnings);
    visit("points", run.points);
    visit("studies", run.studies);
    visit("probes", run.probes);
    visit("profile", run.profile);
}

void fields(auto& visit, Request& request) {
    visit("plan", request.plan);
    visit("first_point_id", request.first_point_id);
    visit("skip", request.skip);
    visit("points_only", request.points_only);
    visit("heartbeat_s", request.heartbeat_s);
}

void fields(auto& visit, event::Detected& detected) {
    visit("hardware", detected.hardware);
}

void fields(auto& visit, event::Refused& refused) {
    visit("message", refused.message);
}

void fields(auto& visit, event::Started& started) {
    visit("version", started.version);
    visit("hardware", started.hardware);
    visit("plan", started.plan);
}

void fields(auto& visit, event::Progress& progress) {
    visit("fraction", progress.fraction);
    visit("seconds_left", progress.seconds_left);
    visit("activity", progress.activity);
}

void fields(auto& visit, event::Finished& finished) {
    visit("failure", finished.failure);
}

} // namespace splitpoint::protocol
