#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

namespace splitpoint::db {

/// Bytes to be stored as they are, where a string would be stored as text.
struct Blob {
    std::string bytes;
};

inline void bind_value(SQLite::Statement& statement, int index, const Blob& blob) {
    statement.bind(index, blob.bytes.data(), static_cast<int>(blob.bytes.size()));
}

inline void bind_value(SQLite::Statement& statement, int index, std::string_view text) {
    statement.bind(index, std::string(text));
}

template <class Number>
requires std::is_arithmetic_v<Number>
void bind_value(SQLite::Statement& statement, int index, Number number) {
    statement.bind(index, number);
}

template <class T>
void bind_value(SQLite::Statement& statement, int index, const std::optional<T>& value) {
    if (value) {
        bind_value(statement, index, *value);
    } else {
        statement.bind(index);
    }
}

/// Makes a statement ready to run, with new values for its parameters.
template <class... Values>
SQLite::Statement& with_values(SQLite::Statement& statement, const Values&... values) {
    statement.reset();
    [[maybe_unused]] int index = 0;
    (bind_value(statement, ++index, values), ...);
    return statement;
}

/// An open database file. Its transactions turn SQLite's errors into InputError and StoreError.
class Connection {
public:
    using Work = std::function<void()>;

    explicit Connection(const std::filesystem::path& file);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const std::filesystem::path& lock_file() const { return lock_file_; }
    SQLite::Database& sqlite() { return *sqlite_; }

    /// Nobody can commit between the work's first statement and its end.
    void read(const Work& work);

    /// As read(), but gives up at once if that would mean waiting for a writer.
    bool try_read(const Work& work);

    /// Takes the write lock first: a reader that asks for it later can be refused without any waiting.
    void write(const Work& work);

    void outside_transaction(const char* sql);

    template <class... Values>
    SQLite::Statement query(const char* sql, const Values&... values) {
        SQLite::Statement statement(*sqlite_, sql);
        with_values(statement, values...);
        return statement;
    }

    /// Returns the number of rows changed.
    template <class... Values>
    int execute(const char* sql, const Values&... values) {
        return query(sql, values...).exec();
    }

    [[noreturn]] void refuse(std::string_view what_it_is) const;
    [[noreturn]] void refuse_as_damaged(std::string_view evidence) const;

private:
    void translating_errors(const Work& work) const;

    std::filesystem::path path_;
    std::filesystem::path lock_file_;
    std::unique_ptr<SQLite::Database> sqlite_;
};

} // namespace splitpoint::db
