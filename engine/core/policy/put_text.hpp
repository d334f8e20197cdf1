#pragma once

#include <array>
#include <string_view>

namespace splitpoint::offload {

/// Fills one of the board's texts. It is cut short if it is too long.
template <std::size_t size>
void put_text(std::array<char, size>& field, std::string_view text) {
    field.at(text.copy(field.data(), size - 1)) = '\0';
}

} // namespace splitpoint::offload
