#include "app/bundle/fonts.hpp"

#include <cstdlib>
#include <filesystem>

namespace splitpoint {

void use_bundled_fonts() {
    std::error_code error;
    const auto archive = std::filesystem::read_symlink("/proc/self/exe", error).parent_path().parent_path();
    if (const auto settings = archive / "share/fonts/fonts.conf"; !error && exists(settings, error)) {
        setenv("FONTCONFIG_FILE", settings.c_str(), 0);
    }
}

} // namespace splitpoint
