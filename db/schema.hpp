#pragma once

#include <string_view>
#include <vector>

namespace splitpoint::db {

class Connection;

/// SQLite's `application_id` of our files: "Splt".
inline constexpr int application_id = 0x53706C74;

/// The SQL of db/migrations. A file's `user_version` is the number of them that it has had.
std::vector<std::string_view> migrations();

/// Applies, in one transaction, the steps that the file lacks. Throws InputError, having written nothing,
/// if it is another program's, newer than the steps, or damaged.
void prepare_schema(Connection& connection, const std::vector<std::string_view>& steps);

} // namespace splitpoint::db
