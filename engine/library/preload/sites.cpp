#include "engine/library/preload/sites.hpp"

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <climits>
#include <cstdio>

namespace splitpoint::offload {
namespace {

struct KnownSite {
    std::atomic<std::uint64_t> key; ///< 0 while free.
    std::atomic<bool> is_ready;
    Site site;
};

constinit std::array<KnownSite, 32768> known_sites{};
constinit std::array<Library, 512> libraries{};
constinit std::array<std::array<std::atomic<void*>, routine_types.size()>, routines.size()> given_originals{};

struct Mapped {
    const void* id = nullptr; ///< Null for an address that no file holds.
    const char* path = nullptr;
};

/// dladdr would also search for the symbol, among OpenBLAS's thousands.
Mapped mapped_at(const void* address) {
    struct Search {
        std::uintptr_t address;
        Mapped found;
    } search{reinterpret_cast<std::uintptr_t>(address)};
    dl_iterate_phdr(
        [](dl_phdr_info* file, std::size_t /*size*/, void* data) {
            auto& [wanted, found] = *static_cast<Search*>(data);
            for (const auto& part : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
                if (part.p_type == PT_LOAD && wanted - file->dlpi_addr - part.p_vaddr < part.p_memsz) {
                    found = {file->dlpi_phdr, file->dlpi_name};
                    return 1;
                }
            }
            return 0;
        },
        &search);
    return search.found;
}

Library* library_of(const Mapped& file) {
    for (Library& library : libraries) {
        if (const void* id = nullptr;
            file.id != nullptr && (library.id.compare_exchange_strong(id, file.id) || id == file.id)) {
            return &library;
        }
    }
    return nullptr;
}

/// Searches a loaded library and those that it needs. One that has the routine is held open from then on.
void* routine_within(const char* library, const char* name) {
    void* handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) {
        return nullptr;
    }
    void* routine = dlsym(handle, name);
    if (routine == nullptr || mapped_at(routine).id == mapped_at(&libraries).id) {
        dlclose(handle);
        return nullptr;
    }
    return routine;
}

/// The name is copied out, since dlopen must not be called while the linker's list is locked.
struct NthLibrary {
    int skip;
    std::array<char, PATH_MAX> path{};

    bool find() { return dl_iterate_phdr(visit, this) != 0; }

    static int visit(dl_phdr_info* library, std::size_t /*size*/, void* wanted) {
        auto& self = *static_cast<NthLibrary*>(wanted);
        if (self.skip-- > 0) {
            return 0;
        }
        std::snprintf(self.path.data(), self.path.size(), "%s", library->dlpi_name);
        return 1;
    }
};

void* search_original(const char* name, const Mapped& caller) {
    if (void* global = dlsym(RTLD_NEXT, name)) {
        // So that the program's dlclose cannot take it away.
        if (const Mapped owner = mapped_at(global); owner.id != nullptr) {
            routine_within(owner.path, name);
        }
        return global;
    }
    // Python loads NumPy, and so its BLAS, with RTLD_LOCAL, where RTLD_NEXT does not look.
    if (void* local = caller.id == nullptr ? nullptr : routine_within(caller.path, name)) {
        return local;
    }
    // A tail call, or a pointer that was handed on, hides the library that the call belongs to.
    for (int index = 1;; ++index) {
        NthLibrary library{index};
        if (!library.find()) {
            return nullptr;
        }
        if (void* any = routine_within(library.path.data(), name)) {
            return any;
        }
    }
}

/// A BLAS that has a routine under a plain name has it under Fortran's too.
bool has_fortran_name(const Mapped& provider, Entry entry) {
    const Symbol name(entry.row, entry.type, "_");
    return provider.id != nullptr && mapped_at(routine_within(provider.path, name.text())).id == provider.id;
}

bool is_lapacke(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 && info.dli_sname != nullptr &&
           std::strstr(info.dli_sname, "LAPACKE_") != nullptr;
}

__attribute__((noinline)) Site find_site(Entry entry, const char* name, const void* address) {
    const Mapped caller = mapped_at(address);
    const bool may_be_given =
        entry.is_wide && !entry.is_cblas && !entry.is_plain && !std::strstr(name, "scipy_");
    void* original = may_be_given ? given_originals[entry.row][entry.type].load() : nullptr;
    original = original != nullptr ? original : search_original(name, caller);
    if (original == nullptr) {
        std::fprintf(stderr, "splitpoint: the program called %s, but has loaded no BLAS with that name\n",
                     name);
        _exit(127);
    }
    const Mapped provider = mapped_at(original);
    const Site site{.original = original,
                    .caller = library_of(caller),
                    .provider = library_of(provider),
                    .is_foreign = entry.is_plain && !has_fortran_name(provider, entry),
                    .is_in_wrapper =
                        caller.id == provider.id && !entry.routine().is_blas && is_lapacke(address)};
    dlerror(); // The searches that failed are not the program's.
    return site;
}

} // namespace

Symbol::Symbol(std::size_t row, std::size_t type, const char* ending) {
    const std::string_view stem = routines[row].name(routine_types[type]);
    std::snprintf(text_.data(), text_.size(), "%c%.*s%s", type_letters[type], static_cast<int>(stem.size()),
                  stem.data(), ending);
}

std::span<Library> known_libraries() {
    return libraries;
}

Site site_of(Entry entry, const char* name, const void* caller) {
    constexpr std::size_t most_probes = 32;
    const std::uint64_t key = reinterpret_cast<std::uintptr_t>(caller) << 16 | entry.serial;
    const std::size_t start = (key ^ key >> 16) * 0x9E3779B97F4A7C15 >> 40;
    for (std::size_t probe = 0; probe < most_probes; ++probe) {
        KnownSite& known = known_sites[(start + probe) % known_sites.size()];
        std::uint64_t found = known.key.load(std::memory_order_relaxed);
        if (found == 0 && known.key.compare_exchange_strong(found, key)) {
            known.site = find_site(entry, name, caller);
            known.is_ready.store(true, std::memory_order_release);
            return known.site;
        }
        if (found == key && known.is_ready.load(std::memory_order_acquire)) {
            return known.site;
        }
    }
    return find_site(entry, name, caller);
}

void set_original(std::size_t row, std::size_t type, void* routine) {
    given_originals[row][type] = routine;
}

} // namespace splitpoint::offload
