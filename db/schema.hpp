#pragma once

#include <string_view>
#include <vector>

namespace splitpoint::db {

class Connection;

/// SQLite's `application_id` of our files: "Splt".
inline constexpr int application_id = 0x53706C74;

/// The SQL of db/migrations. A file's `user_version` is the number of them that it has had.
std::vector<std::string_view> migrations();

/// How many of those each use needs. A file gets no more than it needs, so that reading one never changes
/// it, and earlier releases can open it for as long as possible.
inline constexpr std::size_t schema_of_runs = 1;
inline constexpr std::size_t schema_of_queue = 2;
inline constexpr std::size_t schema_of_profiles = 3;

/// Applies, in one transaction, those of the first `needed` steps that the file lacks. Throws InputError,
/// having written nothing, if it is another program's, newer than all the steps, or damaged.
void prepare_schema(Connection& connection, const std::vector<std::string_view>& steps, std::size_t needed);

} // namespace splitpoint::db
