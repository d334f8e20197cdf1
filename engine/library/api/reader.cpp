#include "engine/library/api/reader.hpp"

#include "kernels/api/numbers.hpp"

#include <fmt/core.h>

#include <cstring>

namespace splitpoint::library {

Reader::Reader(kernels::Precision numbers, int layout)
    : precision(numbers), row_major(layout == SPLITPOINT_ROW_MAJOR) {
    constant("layout", layout, SPLITPOINT_ROW_MAJOR, 2, "row-major or column-major");
}

int Reader::constant(const char* name, int value, int first, int count, const char* meanings) {
    ++position_;
    if (value < first || value >= first + count) {
        refuse(name, fmt::format("is {}, and must be {} {} {}: {}", value, first, count == 2 ? "or" : "to",
                                 first + count - 1, meanings));
    }
    return value - first;
}

offload::Op Reader::transposition(const char* name, int value) {
    const int index =
        constant(name, value, SPLITPOINT_NO_TRANS, 3, "as stored, transposed or conjugate-transposed");
    return static_cast<offload::Op>(std::min(index, is_complex(precision) ? 2 : 1));
}

char Reader::letter(const char* name, char value, std::string_view allowed) {
    ++position_;
    const char upper = value >= 'a' && value <= 'z' ? static_cast<char>(value - 'a' + 'A') : value;
    if (allowed.find(upper) == std::string_view::npos) {
        refuse(name, fmt::format("must be one of the letters {}", allowed));
    }
    return upper;
}

std::int64_t Reader::size(const char* name, int value, std::int64_t most) {
    ++position_;
    if (value < 0 || value > most) {
        refuse(name, fmt::format("is {}, and must be at {} {}", value, value < 0 ? "least" : "most",
                                 value < 0 ? 0 : most));
    }
    return value;
}

kernels::Scalar Reader::scalar(const char* name, const void* value) {
    array(name, value, true);
    return kernels::with_number_type(precision, [&]<class T>(T) {
        std::array<kernels::RealOf<T>, 2> parts{};
        std::memcpy(parts.data(), value, sizeof(T));
        return kernels::Scalar(parts[0], parts[1]);
    });
}

std::byte* Reader::array(const char* name, const void* data, bool is_used) {
    ++position_;
    if (is_used && data == nullptr) {
        refuse(name, "is null");
    }
    return static_cast<std::byte*>(const_cast<void*>(data));
}

offload::Matrix Reader::matrix(const char* name, const void* data, int stride, std::int64_t rows,
                               std::int64_t columns, bool is_used) {
    std::byte* const first = array(name, data, is_used && rows > 0 && columns > 0);
    ++position_;
    if (const std::int64_t least = row_major ? columns : rows; stride < least) {
        refuse(fmt::format("ld{}", name), fmt::format("is {}, and must be at least {}", stride, least));
    }
    return {first, stride, row_major};
}

void Reader::refuse(std::string_view name, const std::string& fault) const {
    throw Failure(-position_, fmt::format("{} (argument {}) {}", name, position_, fault));
}

} // namespace splitpoint::library
