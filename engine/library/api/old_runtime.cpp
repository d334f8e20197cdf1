// The engine has to run on the C++ library that the program has loaded, and a conda environment may bring
// that of GCC 11. This is the one routine for which a build with GCC 12 would ask for a newer one. The
// library's exports.map keeps it from the program.

#include <condition_variable>
#include <pthread.h>

#if defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE >= 12
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the library's names are reserved.
void std::condition_variable::wait(std::unique_lock<std::mutex>& lock) {
    pthread_cond_wait(native_handle(), lock.mutex()->native_handle());
}
#endif
