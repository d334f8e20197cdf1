#pragma once

#include <string>
#include <vector>

namespace splitpoint::cli {

/// Aligned columns for a terminal. Cells may hold users' text. A column whose cells are all empty is left
/// out.
class Table {
public:
    /// A heading that starts with `>` is aligned to the right. Without headings it is a list of labels and
    /// values.
    explicit Table(std::vector<std::string> headings = {});

    void add(std::vector<std::string> cells);

    /// A row, unless the value is empty.
    void add_field(const std::string& label, const std::string& value);

    [[nodiscard]] std::string text(std::string_view indent = "") const;

private:
    std::vector<std::string> headings_;
    std::vector<bool> to_right_;
    std::vector<std::vector<std::string>> rows_;
};

/// The parts that are not empty.
std::string joined(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// "1 point", "17 points"
std::string counted(std::size_t count, std::string_view noun);

} // namespace splitpoint::cli
