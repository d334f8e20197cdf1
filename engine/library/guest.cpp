#include "engine/library/guest.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace splitpoint::offload {
namespace {

class BlockedSignals {
public:
    BlockedSignals() {
        sigset_t signals;
        sigfillset(&signals);
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
            sigdelset(&signals, fault);
        }
        pthread_sigmask(SIG_BLOCK, &signals, &before_);
    }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

/// Another thread of the program may have set a handler meanwhile, and that one must stay.
bool is_compilers(const struct sigaction& action) {
    Dl_info info{};
    if (dladdr(reinterpret_cast<void*>(action.sa_handler), &info) == 0) {
        return false;
    }
    const std::string_view library = info.dli_fname;
    return library.find("libLLVM") != std::string_view::npos ||
           library.find("libpocl") != std::string_view::npos;
}

} // namespace

GuestThread::GuestThread() {
    const BlockedSignals blocked;
    pool_.emplace(std::vector<std::vector<Core>>(1));
    // The program may trap on division by zero, or round in a direction of its own.
    run([] { std::fesetenv(FE_DFL_ENV); });
}

void GuestThread::run(const std::function<void()>& job) {
    pool_->run([&](std::size_t) { job(); });
}

KeptThreadState::KeptThreadState() {
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellable_);
    std::fegetenv(&arithmetic_);
    std::fesetenv(FE_DFL_ENV);
}

KeptThreadState::~KeptThreadState() {
    std::fesetenv(&arithmetic_);
    pthread_setcancelstate(cancellable_, nullptr);
}

KeptSignalHandlers::KeptSignalHandlers() {
    for (int number = 1; number < std::ssize(before_); ++number) {
        sigaction(number, nullptr, &before_[number]);
    }
}

KeptSignalHandlers::~KeptSignalHandlers() {
    for (int number = 1; number < std::ssize(before_); ++number) {
        struct sigaction now {};
        if (sigaction(number, nullptr, &now) == 0 && now.sa_handler != before_[number].sa_handler &&
            is_compilers(now)) {
            sigaction(number, &before_[number], nullptr);
        }
    }
}

// Any other variable that changes meanwhile is the work of another thread of the program.
KeptEnvironment::Variables KeptEnvironment::drivers_variables() {
    constexpr std::array prefixes{"HWLOC_", "POCL_", "OCL_ICD_", "CUDA_MODULE_"};
    Variables variables;
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (const std::size_t end = text.find('=');
            end != std::string_view::npos &&
            std::ranges::any_of(prefixes, [&](const char* prefix) { return text.starts_with(prefix); })) {
            variables.emplace(text.substr(0, end), text.substr(end + 1));
        }
    }
    return variables;
}

KeptEnvironment::~KeptEnvironment() {
    for (const auto& [name, value] : drivers_variables()) {
        if (const auto old = before_.find(name); old == before_.end()) {
            unsetenv(name.c_str());
        } else if (old->second != value) {
            setenv(name.c_str(), old->second.c_str(), 1);
        }
    }
}

} // namespace splitpoint::offload
