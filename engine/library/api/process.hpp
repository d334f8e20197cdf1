#pragma once

#include <filesystem>
#include <mutex>

/// The library's state lasts as long as the process, and is never destroyed: at exit the drivers may be gone
/// before it, and other threads may still call.
namespace splitpoint::library {

/// That of the library's real file, which also holds the back ends and splitpoint-cli.
const std::filesystem::path& own_folder();

/// For state that is held only for a moment. A fork waits for it, so that the child's copy is whole.
[[nodiscard]] std::unique_lock<std::mutex> brief_lock();

} // namespace splitpoint::library
