#pragma once

#include <string>

namespace splitpoint::library {

/// What `splitpoint-cli policy` derives from the runs in that database, or in the usual one if it is null. So
/// the program loads neither SQLite nor any driver that the policy does not need. Throws std::runtime_error
/// with the reason why there is none.
std::string stored_policy_text(const char* database);

} // namespace splitpoint::library
