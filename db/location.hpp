#pragma once

#include <filesystem>
#include <string>

namespace splitpoint::db {

/// The `--db` option unless it is empty, else SPLITPOINT_DB, else splitpoint/runs.db in the XDG data folder.
std::filesystem::path database_path(const std::string& option = {});

} // namespace splitpoint::db
