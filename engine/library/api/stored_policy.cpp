#include "engine/library/api/stored_policy.hpp"

#include "engine/core/text/text.hpp"
#include "engine/library/api/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

namespace splitpoint::library {
namespace {

void require_success(int error, const std::string& what = "cannot start splitpoint-cli") {
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), what);
    }
}

/// Takes a child's output. A pipe would stay open in whatever the program forks meanwhile.
class Capture {
public:
    Capture() {
        const int made = memfd_create("splitpoint-policy", MFD_CLOEXEC);
        require_success(made < 0 ? errno : 0);
        // The program may have closed its standard streams.
        file_ = fcntl(made, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        const int error = file_ < 0 ? errno : 0;
        close(made);
        require_success(error);
    }
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture() { close(file_); }

    int file() const { return file_; }

    std::string text() const {
        std::string text;
        std::array<char, 4096> part{};
        while (const ssize_t count = pread(file_, part.data(), part.size(), std::ssize(text))) {
            require_success(count < 0 ? errno : 0, "cannot read the answer of splitpoint-cli");
            text.append(part.data(), count);
        }
        return text;
    }

private:
    int file_ = -1;
};

template <class T, int (*initialize)(T*), int (*destroy)(T*)>
struct SpawnSetting {
    SpawnSetting() { require_success(initialize(&value)); }
    SpawnSetting(const SpawnSetting&) = delete;
    SpawnSetting& operator=(const SpawnSetting&) = delete;
    ~SpawnSetting() { destroy(&value); }

    T value{};
};

pid_t spawn(std::vector<std::string> words, const Capture& output, const Capture& errors) {
    SpawnSetting<posix_spawn_file_actions_t, posix_spawn_file_actions_init, posix_spawn_file_actions_destroy>
        files;
    require_success(posix_spawn_file_actions_addopen(&files.value, STDIN_FILENO, "/dev/null", O_RDONLY, 0));
    require_success(posix_spawn_file_actions_adddup2(&files.value, output.file(), STDOUT_FILENO));
    require_success(posix_spawn_file_actions_adddup2(&files.value, errors.file(), STDERR_FILENO));

    // It waits for a child of its own, whatever signals the program blocks or ignores.
    SpawnSetting<posix_spawnattr_t, posix_spawnattr_init, posix_spawnattr_destroy> attributes;
    sigset_t set;
    sigemptyset(&set);
    require_success(posix_spawnattr_setsigmask(&attributes.value, &set));
    sigaddset(&set, SIGCHLD);
    require_success(posix_spawnattr_setsigdefault(&attributes.value, &set));
    require_success(
        posix_spawnattr_setflags(&attributes.value, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));

    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) {
        arguments[index] = words[index].data();
    }
    pid_t child = 0;
    require_success(
        posix_spawn(&child, arguments[0], &files.value, &attributes.value, arguments.data(), environ),
        "cannot start " + words[0]);
    return child;
}

} // namespace

std::string stored_policy_text(const char* database) {
    std::vector<std::string> words{own_folder() / "splitpoint-cli", "policy", "-o", "-"};
    if (database != nullptr) {
        words.insert(words.end(), {"--db", database});
    }
    const Capture output;
    const Capture errors;
    const pid_t child = spawn(std::move(words), output, errors);
    // There is no status if the program ignores SIGCHLD or reaps all children, but the wait ends all the
    // same.
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    if (std::string text = output.text(); !text.empty()) {
        return text;
    }
    constexpr std::string_view speaker = "splitpoint-cli: ";
    const std::string complaint = errors.text();
    const std::size_t last = complaint.rfind(speaker);
    const std::string reason(
        trimmed(last == std::string::npos ? complaint : complaint.substr(last + speaker.size())));
    throw std::runtime_error(reason.empty() ? "splitpoint-cli ended without an answer" : reason);
}

} // namespace splitpoint::library
