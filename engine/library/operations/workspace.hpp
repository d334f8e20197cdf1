#pragma once

#include "engine/runtime/execute/host_memory.hpp"

#include <list>

namespace splitpoint::offload {

/// Host memory for a call's working copies. Fresh pages cost more than the copy into them, so some of it is
/// kept for the next call.
class Workspace {
public:
    /// It lasts until `end_call`, and holds anything. Throws Refusal if the host has too little.
    std::byte* take(execute::Machine& machine, std::int64_t bytes);

    void end_call();

private:
    std::list<execute::HostMemory> taken_;
    std::list<execute::HostMemory> spare_; ///< The most recently used first.
};

} // namespace splitpoint::offload
