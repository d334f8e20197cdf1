#pragma once

#include <cstdlib>
#include <map>
#include <optional>
#include <string>

namespace splitpoint::kernels {

/// Variables for a library that reads them as it starts. They are put back afterwards, so that no child
/// process takes them for the user's own.
class ScopedEnvironment {
public:
    ScopedEnvironment() = default;
    ScopedEnvironment(const ScopedEnvironment&) = delete;
    ScopedEnvironment& operator=(const ScopedEnvironment&) = delete;

    ~ScopedEnvironment() {
        for (const auto& [name, value] : before_) {
            if (value) {
                setenv(name.c_str(), value->c_str(), 1);
            } else {
                unsetenv(name.c_str());
            }
        }
    }

    void set(const char* name, const std::string& value) {
        const char* old = std::getenv(name);
        before_.emplace(name, old == nullptr ? std::nullopt : std::optional<std::string>(old));
        setenv(name, value.c_str(), 1);
    }

private:
    std::map<std::string, std::optional<std::string>> before_;
};

} // namespace splitpoint::kernels
