#pragma once

#include <stdexcept>

namespace splitpoint::db {

/// The database could not be read or written: the disk is full, or another program keeps it locked.
/// The operation changed nothing. The message is one line that names the file and the cause.
class StoreError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace splitpoint::db
