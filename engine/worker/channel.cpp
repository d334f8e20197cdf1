#include "engine/worker/channel.hpp"

#include "engine/protocol/lines.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <system_error>
#include <thread>

namespace splitpoint::worker {
namespace {

[[noreturn]] void exit_at_end_of_input() {
    std::array<char, 256> ignored{};
    for (;;) {
        const ssize_t count = read(STDIN_FILENO, ignored.data(), ignored.size());
        if (count == 0 || (count < 0 && errno != EINTR)) {
            std::_Exit(EXIT_SUCCESS);
        }
    }
}

} // namespace

Channel::Channel() : output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    if (output_ < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot take over standard output");
    }
}

Channel::~Channel() {
    close(output_);
}

Request Channel::receive() {
    std::string line;
    for (int next = std::getchar(); next != EOF && next != '\n'; next = std::getchar()) {
        if (line.size() == protocol::max_line_bytes) {
            throw InputError("the request is too long");
        }
        line.push_back(static_cast<char>(next));
    }
    Request request = protocol::decode_request(line);
    std::thread(exit_at_end_of_input).detach();
    return request;
}

void Channel::send(const Event& event) const {
    const std::string line = protocol::encode(event);
    for (std::string_view rest = line; !rest.empty();) {
        const ssize_t count = write(output_, rest.data(), rest.size());
        if (count < 0 && errno != EINTR) {
            std::_Exit(EXIT_FAILURE); // Nobody is listening any more.
        }
        rest.remove_prefix(count < 0 ? 0 : count);
    }
}

} // namespace splitpoint::worker
