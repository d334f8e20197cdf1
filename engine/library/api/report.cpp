#include "engine/library/api/report.hpp"

#include <cstdio>

namespace splitpoint::library {
namespace {

thread_local constinit KeptText error_text;
thread_local constinit KeptText devices_text;
thread_local constinit KeptText reason_text;

int note_error(const char* function, const char* cause, int status) {
    std::array<char, sizeof(KeptText)> text{};
    std::snprintf(text.data(), text.size(), "%s: %s", function, cause);
    error_text.set(text.data());
    return status;
}

} // namespace

void note_devices(std::string_view devices, std::string_view reason) noexcept {
    devices_text.set(devices);
    reason_text.set(reason);
}

int note_failure(const char* function) noexcept {
    try {
        throw;
    } catch (const Failure& failure) {
        return note_error(function, failure.what(), failure.status);
    } catch (const std::bad_alloc&) {
        return note_error(function, "out of host memory", SPLITPOINT_ERROR_MEMORY);
    } catch (const std::exception& error) {
        return note_error(function, error.what(), SPLITPOINT_ERROR_DEVICE);
    } catch (...) {
        return note_error(function, "a driver has failed", SPLITPOINT_ERROR_DEVICE);
    }
}

static_assert(SPLITPOINT_VERSION == SPLITPOINT_BUILT_VERSION, "splitpoint.h must have the project's version");

extern "C" int splitpoint_version() {
    return SPLITPOINT_VERSION;
}

extern "C" const char* splitpoint_last_error() {
    return error_text.get();
}

extern "C" const char* splitpoint_last_devices() {
    return devices_text.get();
}

extern "C" const char* splitpoint_last_reason() {
    return reason_text.get();
}

} // namespace splitpoint::library
