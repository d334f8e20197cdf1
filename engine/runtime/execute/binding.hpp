#pragma once

#include "engine/runtime/execute/job.hpp"
#include "engine/runtime/execute/station.hpp"

namespace splitpoint::execute {

/// Gives an accelerator's tasks their addresses, and turns them into its back end's commands.
class Binding {
public:
    Binding(Station& station, const Job& job);

    kernels::Copy copy_of(const schedule::Task& task) const;

    /// Puts the task's command, and nothing else, in its lane.
    /// Returns the moduli of an emulated multiplication, and 0 for anything else.
    int enqueue(const schedule::Task& task) const;

private:
    kernels::DeviceMatrix on_device(const schedule::Access& access) const;

    Station& station_;
    HostStores host_;
    std::unique_ptr<kernels::Buffer> mapped_;
};

} // namespace splitpoint::execute
