#pragma once

#include "engine/library/api/report.hpp"
#include "engine/library/call.hpp"

namespace splitpoint::library {

/// Checks the arguments of a BLAS or LAPACK routine, which must be given to it in their order. Each member
/// throws a Failure that names the argument.
class Reader {
public:
    Reader(kernels::Precision numbers, int layout);

    /// Counts from `first`, which like the next values stands for one of the `meanings`.
    int constant(const char* name, int value, int first, int count, const char* meanings);
    offload::Op transposition(const char* name, int value);

    /// In upper case.
    char letter(const char* name, char value, std::string_view allowed);
    std::int64_t size(const char* name, int value, std::int64_t most = std::numeric_limits<int>::max());
    kernels::Scalar scalar(const char* name, const void* value);

    /// It may be null if it is not used.
    std::byte* array(const char* name, const void* data, bool is_used);

    /// The matrix, and then its leading dimension.
    offload::Matrix matrix(const char* name, const void* data, int stride, std::int64_t rows,
                           std::int64_t columns, bool is_used = true);

    /// Of the argument that was read last.
    int position() const { return position_; }
    [[noreturn]] void refuse(std::string_view name, const std::string& fault) const;

    const kernels::Precision precision;
    const bool row_major;

private:
    int position_ = 0;
};

/// A scalar is passed by value if it is real, and by address if it is complex.
inline const void* address_of(const auto& scalar) {
    if constexpr (std::is_pointer_v<std::remove_cvref_t<decltype(scalar)>>) {
        return scalar;
    } else {
        return &scalar;
    }
}

/// The body of a typed function: `routine` gets a reader, and the arguments after the layout.
int run_routine(const char* function, auto routine, kernels::Precision precision, int layout,
                auto... arguments) noexcept {
    note_devices("", "nothing was computed");
    return guarded(function, [&] {
        Reader reader(precision, layout);
        routine(reader, arguments...);
    });
}

} // namespace splitpoint::library
