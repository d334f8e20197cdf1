#include "kernels/api/emulation.hpp"

#include <algorithm>

namespace splitpoint::kernels {
namespace {

constexpr std::int64_t pitch_multiple = 128;
/// Enough for what a survey learns of a line, and keeps every room aligned like a line.
constexpr std::int64_t survey_bytes_per_line = 32;

constexpr std::int64_t in_groups(std::int64_t lines) {
    return (lines + group_lines - 1) / group_lines * group_lines;
}

} // namespace

std::int64_t Rooms::pitch() const {
    return (depth + pitch_multiple - 1) / pitch_multiple * pitch_multiple;
}

std::int64_t Rooms::plane_bytes(int room) const {
    return (room < for_a ? padded_side(rows) : in_groups(columns)) * pitch();
}

std::int64_t Rooms::offset_of(int room) const {
    const auto room_bytes = [&](std::int64_t lines) {
        // A tile that starts within a panel may be padded beyond the last plane's end.
        return padded_side(lines) * ((planes + 1) * pitch() + survey_bytes_per_line) +
               tile_multiple * pitch();
    };
    return std::min(room, for_a) * room_bytes(rows) +
           std::max(room - for_a, 0) * room_bytes(in_groups(columns));
}

std::int64_t Rooms::bytes() const {
    return products_offset() +
           padded_side(rows) * padded_side(columns) * planes * std::int64_t{sizeof(std::int32_t)};
}

} // namespace splitpoint::kernels
