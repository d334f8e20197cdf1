#pragma once

#include "engine/library/preload/arguments.hpp"

#include <atomic>
#include <span>

namespace splitpoint::offload {

/// A routine's name, such as `dgesv_`.
class Symbol {
public:
    Symbol(std::size_t row, std::size_t type, const char* ending);

    const char* text() const { return text_.data(); }

private:
    std::array<char, 32> text_{};
};

/// A shared library or the program itself.
struct Library {
    std::atomic<const void*> id;
    std::atomic<int> running; ///< Outermost calls into it, not counting brief ones.
    /// The row and the type of the latest.
    std::atomic<std::uint8_t> routine;
    std::atomic<std::uint8_t> type;
};

std::span<Library> known_libraries();

/// One place that calls one name. Two libraries of a program may each bring their own BLAS.
struct Site {
    void* original = nullptr;    ///< What it would have reached without the preloaded library.
    Library* caller = nullptr;   ///< Null for code that was compiled as the program ran,
    Library* provider = nullptr; ///< and both beyond the number of libraries that can be told apart.
    bool is_foreign = false;     ///< The original has the name of a routine, but belongs to no BLAS.
    bool is_in_wrapper = false;  ///< Of LAPACKE, which calls for the program from inside the library.
};

/// Ends the process, as the dynamic linker would, if there is no original.
Site site_of(Entry entry, const char* name, const void* caller);

/// From now on the name with 64-bit integers that ends in `_64_` stands for this routine, whoever calls it.
void set_original(std::size_t row, std::size_t type, void* routine);

} // namespace splitpoint::offload
