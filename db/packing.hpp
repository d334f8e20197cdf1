#pragma once

#include "db/connection.hpp"

#include <bit>
#include <cstring>
#include <vector>

/// Lists as single columns, for those that are read too often to be parsed as JSON.
namespace splitpoint::db {

static_assert(std::endian::native == std::endian::little, "blobs hold numbers as they lie in memory");

template <class T>
Blob pack(const std::vector<T>& values) {
    const auto* bytes = reinterpret_cast<const char*>(values.data());
    return {std::string(bytes, bytes + values.size() * sizeof(T))};
}

template <class T>
std::vector<T> unpack(const SQLite::Column& column) {
    const void* bytes = column.getBlob();
    std::vector<T> values(static_cast<std::size_t>(column.getBytes()) / sizeof(T));
    if (!values.empty()) {
        std::memcpy(values.data(), bytes, values.size() * sizeof(T));
    }
    return values;
}

/// Each word is followed by a newline. A control character inside one becomes a space.
std::string pack_words(const std::vector<std::string>& words);
std::vector<std::string> unpack_words(std::string_view text);

} // namespace splitpoint::db
