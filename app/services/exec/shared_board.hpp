#pragma once

#include "app/services/exec/policy.hpp"
#include "engine/core/protocol/board.hpp"

#include <cstdio>
#include <memory>

namespace splitpoint::exec {

/// A Board that other processes can map while this one lives. It leaves no file behind, however that ends.
class SharedBoard {
public:
    /// `module_folder` holds the preloaded library, the engine and the back ends.
    explicit SharedBoard(const std::filesystem::path& module_folder);

    offload::Board& operator*() const { return *board_; }
    offload::Board* operator->() const { return board_.get(); }

    /// This process's environment, with what makes a program use the board.
    std::vector<std::string> environment() const;

private:
    struct Release {
        void operator()(std::FILE* file) const;
        void operator()(offload::Board* board) const;
    };

    std::filesystem::path library_path_;
    std::unique_ptr<std::FILE, Release> library_;
    std::unique_ptr<std::FILE, Release> memory_;
    std::unique_ptr<std::FILE, Release> julia_file_;
    std::unique_ptr<offload::Board, Release> board_;
};

} // namespace splitpoint::exec
