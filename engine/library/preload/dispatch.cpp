#include "engine/library/preload/dispatch.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

namespace splitpoint::offload {
namespace {

std::atomic<EngineEntry*> engine = nullptr;
/// The process that loads the engine. A child that is forked meanwhile has only half of it.
std::atomic<pid_t> loader = 0;

__attribute__((constructor)) void attach() {
    const char* path = secure_getenv(board_variable);
    // On another node of a cluster, the name may be that of some unrelated file, which must not be opened.
    if (struct stat status{};
        path == nullptr || stat(path, &status) != 0 || status.st_size != sizeof(Board)) {
        return;
    }
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) {
        return;
    }
    void* memory = mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (memory != MAP_FAILED && static_cast<Board*>(memory)->layout == Board::this_layout) {
        attached_board = static_cast<Board*>(memory);
    }
}

EngineEntry* load_engine(Board& board) {
    std::array<char, sizeof(Orders::module_folder) + 32> path{};
    std::snprintf(path.data(), path.size(), "%s/libsplitpoint.so.1", board.orders.module_folder.data());
    const double start_s = clock_s();
    void* handle = dlopen(path.data(), RTLD_NOW | RTLD_LOCAL);
    void* entry = handle == nullptr ? nullptr : dlsym(handle, engine_symbol);
    if (entry == nullptr) {
        board.failure.say(dlerror());
    }
    const double seconds = clock_s() - start_s;
    board.setup_s += seconds;
    thread_setup_s += seconds;
    return reinterpret_cast<EngineEntry*>(entry);
}

Reply without_engine(Board& /*board*/, const BoardRule& /*rule*/, const Call& /*call*/) noexcept {
    return {Fate::device_failed};
}

} // namespace

Reply offload(const BoardRule& rule, const Call& call) {
    Board& board = *attached_board;
    if (engine == nullptr) {
        const pid_t self = getpid();
        if (pid_t first = 0; !loader.compare_exchange_strong(first, self) && first != self) {
            board.forked.say(forked_trouble);
            return {Fate::forked};
        }
        EngineEntry* const loaded = load_engine(board);
        engine = loaded != nullptr ? loaded : without_engine;
    }
    const Reply reply = engine.load()(board, rule, call);
    thread_setup_s += reply.setup_s;
    return reply;
}

} // namespace splitpoint::offload
