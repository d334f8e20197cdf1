// The routines that the preloaded library stands in for.

#include "engine/library/preload/intercept.hpp"

namespace splitpoint::offload {

#define SPLITPOINT_ENTRY(name, ...)                                                                          \
    extern "C" Result name(double a, double b, double c, double d, double e, double f, double g, double h,   \
                           Word first, ...) {                                                                \
        std::va_list rest;                                                                                   \
        va_start(rest, first);                                                                               \
        const Result result = intercept(a, b, c, d, e, f, g, h, first, rest, {__VA_ARGS__}, #name,           \
                                        __builtin_return_address(0));                                        \
        va_end(rest);                                                                                        \
        return result;                                                                                       \
    }

#include "entries.inc"

} // namespace splitpoint::offload
