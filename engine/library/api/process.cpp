#include "engine/library/api/process.hpp"

#include <dlfcn.h>
#include <pthread.h>

namespace splitpoint::library {
namespace {

constinit std::mutex brief_mutex;

std::filesystem::path find_own_folder() {
    Dl_info info{};
    std::error_code error;
    return dladdr(&brief_mutex, &info) == 0 ? std::filesystem::path()
                                            : std::filesystem::canonical(info.dli_fname, error).parent_path();
}

/// Found at loading, as the library's name may be relative to a folder that the program then leaves.
const auto* const folder_at_loading = new std::filesystem::path(find_own_folder());

__attribute__((constructor)) void hold_brief_lock_over_forks() {
    const auto unlock = [] { brief_mutex.unlock(); };
    pthread_atfork([] { brief_mutex.lock(); }, unlock, unlock);
}

} // namespace

const std::filesystem::path& own_folder() {
    return *folder_at_loading;
}

std::unique_lock<std::mutex> brief_lock() {
    return std::unique_lock(brief_mutex);
}

} // namespace splitpoint::library
