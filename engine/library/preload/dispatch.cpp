#include "engine/library/preload/dispatch.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

namespace splitpoint::offload {
namespace {

/// The process that loads the engine. Neither its threads nor a GPU's context survive a fork.
std::atomic<pid_t> engine_owner = 0;
std::atomic<bool> engine_broken = false;
pthread_mutex_t engine_mutex = PTHREAD_MUTEX_INITIALIZER;
EngineEntry* engine = nullptr;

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

/// The engine is never unloaded: it keeps threads.
EngineEntry* load_engine(Board& board) {
    std::array<char, sizeof(Orders::module_folder) + 32> path{};
    std::snprintf(path.data(), path.size(), "%s/splitpoint-offload.so", board.orders.module_folder.data());
    void* handle = dlopen(path.data(), RTLD_NOW | RTLD_LOCAL);
    void* entry = handle == nullptr ? nullptr : dlsym(handle, engine_symbol);
    if (entry == nullptr) {
        board.failure.say(dlerror());
    }
    return reinterpret_cast<EngineEntry*>(entry);
}

} // namespace

Reply offload(const BoardRule& rule, const Call& call) {
    Board& board = *attached_board;
    if (engine_broken) {
        return {Fate::device_failed};
    }
    // Settled before locking, so that a child never waits for a lock that it inherited.
    const pid_t self = getpid();
    if (pid_t owner = 0; !engine_owner.compare_exchange_strong(owner, self) && owner != self) {
        board.forked.say("a process that is forked after its parent has used the GPU cannot use it");
        return {Fate::forked};
    }
    // BLAS routines are no cancellation points, and the engine's waits would be.
    int cancellable = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable);
    const double asked_s = clock_s();
    pthread_mutex_lock(&engine_mutex);
    if (engine == nullptr && !engine_broken) {
        const double loading_s = clock_s();
        engine = load_engine(board);
        board.setup_s += clock_s() - loading_s;
    }
    thread_setup_s += clock_s() - asked_s;
    const Reply reply =
        engine == nullptr || engine_broken ? Reply{Fate::device_failed} : engine(board, rule, call);
    thread_setup_s += reply.setup_s;
    engine_broken = reply.fate == Fate::device_failed;
    pthread_mutex_unlock(&engine_mutex);
    pthread_setcancelstate(cancellable, nullptr);
    return reply;
}

} // namespace splitpoint::offload
