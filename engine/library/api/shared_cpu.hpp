#pragma once

#include "kernels/api/backend.hpp"

/// Our CPU module in a user's program. Its OpenBLAS may be the program's too, now or later, so the number and
/// the cores of its threads are left as they are.
namespace splitpoint::library {

/// For the engine's thread, whose blocked signals OpenBLAS's threads inherit. Throws DeviceError.
kernels::Device open_shared_cpu();

/// For products on any threads at once. Null until the CPU has been opened.
kernels::Processor* shared_processor();

/// Whether any thread is inside that OpenBLAS on our behalf.
bool is_shared_cpu_busy();

} // namespace splitpoint::library
