#include "app/services/exec/shared_board.hpp"

#include "app/services/bundle/fonts.hpp"
#include "engine/core/policy/put_text.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

namespace splitpoint::exec {
namespace {

/// LinearAlgebra is loaded first, as it fills the table that is then changed. It gets no name in the user's
/// module.
constexpr const char* julia_code = R"julia(try
    Base.require(Base.PkgId(Base.UUID("37e2e46d-f89d-539d-b4ee-838fcccc9c8e"), "LinearAlgebra"))
    ccall(:splitpoint_enter_julia, Cvoid, ())
catch failure
    println(stderr, "splitpoint: Julia's calls will not be seen: ", sprint(showerror, failure))
end
)julia";

void require_call(bool succeeded, const std::string& what) {
    if (!succeeded) {
        throw std::system_error(errno, std::generic_category(), what);
    }
}

/// It works in processes that have closed the descriptors which they inherited, as Python's children do.
std::string public_name(std::FILE* file) {
    return fmt::format("/proc/{}/fd/{}", std::filesystem::read_symlink("/proc/self").string(), fileno(file));
}

} // namespace

SharedBoard::SharedBoard(const std::filesystem::path& module_folder)
    : library_path_(module_folder / "splitpoint-preload.so"),
      library_(std::fopen(library_path_.c_str(), "re")) {
    require_call(library_ != nullptr, "cannot read " + library_path_.string());
    const std::string failure = "cannot make shared memory";
    memory_.reset(fdopen(memfd_create("splitpoint-exec", MFD_CLOEXEC), "r+"));
    require_call(memory_ && ftruncate(fileno(memory_.get()), sizeof(offload::Board)) == 0, failure);
    void* memory =
        mmap(nullptr, sizeof(offload::Board), PROT_READ | PROT_WRITE, MAP_SHARED, fileno(memory_.get()), 0);
    require_call(memory != MAP_FAILED, failure);
    board_.reset(new (memory) offload::Board{});
    offload::put_text(board_->orders.module_folder, module_folder.string());
    julia_file_.reset(fdopen(memfd_create("splitpoint.jl", MFD_CLOEXEC), "w"));
    require_call(julia_file_ && std::fputs(julia_code, julia_file_.get()) >= 0 &&
                     std::fflush(julia_file_.get()) == 0,
                 failure);
    offload::put_text(board_->orders.julia_file, public_name(julia_file_.get()));
}

std::vector<std::string> SharedBoard::environment() const {
    // LD_PRELOAD has no way to quote its separators.
    const bool is_plain = library_path_.string().find_first_of(" :$") == std::string::npos;
    const char* const others = std::getenv("LD_PRELOAD");
    const std::string board_entry = std::string(offload::board_variable) + "=";
    // The user's own come first: a sanitizer's run time must.
    std::vector<std::string> entries{
        fmt::format("LD_PRELOAD={}{}{}", others == nullptr ? "" : others, others == nullptr ? "" : ":",
                    is_plain ? library_path_.string() : public_name(library_.get())),
        board_entry + public_name(memory_.get())};
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (const std::string_view text = *entry; !text.starts_with("LD_PRELOAD=") &&
                                                  !text.starts_with(board_entry) &&
                                                  !is_bundled_font_setting(text)) {
            entries.emplace_back(text);
        }
    }
    return entries;
}

void SharedBoard::Release::operator()(std::FILE* file) const {
    std::fclose(file);
}

void SharedBoard::Release::operator()(offload::Board* board) const {
    munmap(board, sizeof *board);
}

} // namespace splitpoint::exec
