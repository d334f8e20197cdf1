// Julia reaches BLAS through the table of libblastrampoline, which LD_PRELOAD does not touch. So its start is
// given one more file to load, and that has our entry points put into the table.

#include "engine/library/preload/dispatch.hpp"
#include "engine/library/preload/sites.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>

namespace splitpoint::offload {
namespace {

/// A process that writes a system image must not run our code, and workers on other hosts cannot read it.
bool may_load_file(std::span<char*> words) {
    for (const std::string_view word : words.subspan(1)) {
        if (word.starts_with("--output-") || word.starts_with("--machine-file")) {
            return false;
        }
    }
    return attached_board != nullptr && access(attached_board->orders.julia_file.data(), R_OK) == 0;
}

/// With the option behind the program's name. The texts adjoin, as Julia writes its title over them. They
/// stay for the life of the process.
char** with_option(std::span<char*> words, const char* option) {
    const std::size_t count = words.size() + 1;
    const auto word = [&](std::size_t place) { return place == 1 ? option : words[place - (place > 1)]; };
    std::size_t bytes = (count + 1) * sizeof(char*);
    for (std::size_t place = 0; place < count; ++place) {
        bytes += std::strlen(word(place)) + 1;
    }
    auto** copy = static_cast<char**>(std::calloc(bytes, 1));
    if (copy == nullptr) {
        return nullptr;
    }
    char* text = reinterpret_cast<char*>(copy + count + 1);
    for (std::size_t place = 0; place < count; ++place) {
        copy[place] = text;
        text = stpcpy(text, word(place)) + 1;
    }
    return copy;
}

} // namespace

/// What the `julia` program calls in its library.
extern "C" int jl_load_repl(int count, char** words) {
    auto* const start = reinterpret_cast<decltype(&jl_load_repl)>(dlsym(RTLD_NEXT, "jl_load_repl"));
    if (start == nullptr) {
        std::fputs("splitpoint: the program called jl_load_repl, but has not loaded Julia\n", stderr);
        _exit(127);
    }
    if (const std::span given(words, count); count > 0 && may_load_file(given)) {
        std::array<char, sizeof(Orders::julia_file) + 8> option{};
        std::snprintf(option.data(), option.size(), "--load=%s", attached_board->orders.julia_file.data());
        if (char** longer = with_option(given, option.data())) {
            return start(count + 1, longer);
        }
    }
    return start(count, words);
}

/// For that file to call, once the table leads to Julia's own BLAS.
extern "C" void splitpoint_enter_julia() {
    constexpr std::int32_t wide = 64;
    using Get = void*(const char* name, std::int32_t interface, std::int32_t f2c);
    using Set = std::int32_t(const char* name, const void* routine, std::int32_t interface,
                             std::int32_t complex_return, std::int32_t f2c, std::int32_t verbose);
    void* table = dlopen("libblastrampoline.so.5", RTLD_LAZY | RTLD_NOLOAD);
    auto* const get = reinterpret_cast<Get*>(table == nullptr ? nullptr : dlsym(table, "lbt_get_forward"));
    auto* const set = reinterpret_cast<Set*>(table == nullptr ? nullptr : dlsym(table, "lbt_set_forward"));
    for (std::size_t row = 0; get != nullptr && set != nullptr && row < routines.size(); ++row) {
        for (std::size_t type = 0; type < routine_types.size(); ++type) {
            void* ours = dlsym(RTLD_DEFAULT, Symbol(row, type, "_64_").text());
            const Symbol name(row, type, "_");
            void* original = get(name.text(), wide, 0);
            // It answers with -1 for a name that it does not know.
            if (ours != nullptr && original != nullptr && original != ours &&
                std::bit_cast<Word>(original) != -1) {
                set_original(row, type, original);
                set(name.text(), ours, wide, 0, 0, 0);
            }
        }
    }
    dlerror();
}

} // namespace splitpoint::offload
