#include "engine/results/import/import.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/differences.hpp"
#include "engine/results/formats/profile_table.hpp"
#include "engine/results/import/profile.hpp"
#include "engine/results/import/readers.hpp"
#include "engine/results/import/refusal.hpp"
#include "engine/results/import/text.hpp"

#include <boost/locale/utf.hpp>
#include <fmt/chrono.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <filesystem>

namespace splitpoint::importing {
namespace {

constexpr std::size_t preview_rows = 50;

void check_is_text(std::string_view text) {
    namespace utf = boost::locale::utf;
    for (int number = 1; !text.empty(); ++number) {
        const std::string_view line = take_line(text);
        for (const char *next = line.data(), *end = next + line.size(); next != end;) {
            const utf::code_point code = utf::utf_traits<char>::decode(next, end);
            if (code == 0 || code == utf::illegal || code == utf::incomplete) {
                throw Refusal(number, "this is not UTF-8 text; save the table as CSV in UTF-8");
            }
        }
    }
}

/// A MediaWiki table opens with a brace too, and a title may open with a bracket.
bool is_json(std::string_view text) {
    text = stripped(text);
    const std::string_view rest = stripped(text.substr(text.empty() ? 0 : 1));
    return (text.starts_with('{') && !rest.starts_with('|')) ||
           (text.starts_with('[') && rest.starts_with('{'));
}

PreviewRow preview_row(const RawTable& table, std::size_t row) {
    PreviewRow shown{table.line(row)};
    for (std::size_t column = 0; column < table.filled_width(row); ++column) {
        shown.cells.emplace_back(table.cell(row, column));
    }
    return shown;
}

void check_choices(const Sheet& sheet, const Mapping& mapping) {
    for (const ColumnChoice& choice : mapping.columns) {
        bool found = false;
        for (std::size_t column = 0; column < sheet.columns(); ++column) {
            found = found || names_column(choice, column, sheet.heading(column));
        }
        if (!found) {
            throw Refusal(sheet.table.line(sheet.header),
                          fmt::format("there is no column {}", in_quotes(choice.column)));
        }
    }
}

void read_table(const Sheet& sheet, const Mapping& mapping, Preview& result) {
    const bool is_long = sheet.layout == Layout::rows;
    const Body body = is_long ? body_of(sheet) : Body{};
    Columns columns = is_long ? match_columns(sheet, body, mapping) : grid_columns(sheet, mapping);
    try {
        if (columns.question) {
            throw Refusal(*columns.question);
        }
        result.runs = is_long ? read_rows(sheet, body, columns, mapping) : read_grid(sheet, columns, mapping);
    } catch (const Refusal&) {
        account_for(sheet, columns, result);
        throw;
    }
    account_for(sheet, columns, result);
}

Sheet sheet_of(std::string_view text, const Mapping& mapping) {
    check_is_text(text);
    // The name of a run in our own CSV may be anything, even a program's heading.
    if (text.starts_with(formats::profile_headings)) {
        throw Refusal(0, "it is the table of a program's profile; export that as JSON to import it");
    }
    const bool may_be_of_tool =
        mapping.layout.value_or(Layout::rows) == Layout::rows && !matches(text.substr(0, 4096), "*run_uid*");
    if (std::optional<Sheet> sheet = may_be_of_tool ? gather_tool_output(text) : std::nullopt) {
        return std::move(*sheet);
    }
    Sheet sheet = find_header(split_table(text), mapping);
    return sheet.layout == Layout::rows ? with_titles_as_column(std::move(sheet)) : std::move(sheet);
}

void read_sheet(const Sheet& sheet, const Mapping& mapping, Preview& result) {
    const RawTable& table = sheet.table;
    result.layout = sheet.layout;
    result.tool = sheet.tool != nullptr ? sheet.tool->name : "";
    result.headings = preview_row(table, sheet.header).cells;
    const std::size_t shown_end = std::min(table.rows(), sheet.header + 1 + preview_rows);
    for (std::size_t row = sheet.header + 1; row < shown_end; ++row) {
        result.rows.push_back(preview_row(table, row));
    }
    try {
        check_choices(sheet, mapping);
        if (sheet.layout == Layout::own_csv) {
            result.runs = has_probe_headings(table, sheet.header) ? read_probe_csv(sheet, mapping)
                                                                  : read_own_csv(sheet, mapping);
            account_for(sheet, own_columns(sheet), result);
            result.roles.clear();
        } else {
            read_table(sheet, mapping, result);
        }
    } catch (const Refusal& refusal) {
        if (const std::size_t row = table.row_at(refusal.line); row >= shown_end && row < table.rows()) {
            result.rows.push_back(preview_row(table, row));
        }
        throw;
    }
}

void read_json(std::string_view text, const Mapping& mapping, Preview& result) {
    // Google Benchmark writes these words, which JSON does not have.
    std::string mended;
    if (text.find("\"real_time\"") != std::string_view::npos &&
        text.find("\"benchmarks\"") != std::string_view::npos) {
        mended = text;
        for (const std::string_view word : {"\": NaN", "\": -NaN", "\": Infinity", "\": -Infinity"}) {
            mended = replaced(mended, word, "\": null");
        }
        text = mended;
    }
    const Json json = parse_json(text);
    if (const std::optional<Sheet> sheet = gather_tool_json(json, text)) {
        read_sheet(*sheet, mapping, result);
    } else {
        result.runs = read_own_json(json);
        result.layout = Layout::own_json;
    }
}

/// A spreadsheet may have rewritten the date.
bool is_timestamp(std::string_view text) {
    return std::ranges::equal(text, std::string_view("0000-00-00T00:00:00Z"), [](char found, char wanted) {
        return wanted == '0' ? found >= '0' && found <= '9' : found == wanted;
    });
}

void label_runs(Preview& result, const Source& source, const Mapping& mapping) {
    const bool own = result.layout == Layout::own_json || result.layout == Layout::own_csv;
    const bool one_workload = std::ranges::all_of(
        result.runs, [&](const Run& run) { return run.plan.workload == result.runs[0].plan.workload; });
    for (Run& run : result.runs) {
        run.id = 0;
        run.source = run.source.empty() ? source.name : run.source;
        if (!is_timestamp(run.started)) {
            run.started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
        }
        if (run.status == RunStatus::running) {
            run.status = RunStatus::interrupted;
            run.message = "It was exported while it was still running";
        }
        if (!own || !mapping.name.empty()) {
            run.annotation.name =
                mapping.name.empty() ? std::filesystem::path(source.name).stem().string() : mapping.name;
        }
        if (!own && result.runs.size() > 1) {
            const bool unstated =
                std::ranges::count(run.warnings, analysis::unknown_precision_code, &Warning::code) > 0;
            run.annotation.name =
                joined({run.annotation.name, one_workload ? "" : run.plan.workload,
                        unstated ? "" : std::string(splitpoint::name_of(run.plan.precision))},
                       " ");
        }
        if (result.layout != Layout::own_json) {
            run.plan.name = run.annotation.name;
        }
    }
}

} // namespace

Preview preview(const Source& source, const Mapping& mapping) {
    constexpr std::string_view byte_order_mark = "\ufeff";
    std::string_view text = source.text;
    text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    Preview result;
    try {
        if (text.starts_with("\x93NUMPY") || text.starts_with("%%MatrixMarket")) {
            throw Refusal(
                0, "this is a matrix, not a table of results; multiply it, or measure with it as A or B");
        }
        const bool json = is_json(text);
        if (const std::size_t limit = json ? most_bytes : most_table_bytes; text.size() > limit) {
            throw Refusal(0, "it is over the limit of " + format_bytes(static_cast<std::int64_t>(limit)));
        }
        if (!json) {
            read_sheet(sheet_of(without_colours(text), mapping), mapping, result);
        } else {
            read_json(text, mapping, result);
        }
        label_runs(result, source, mapping);
    } catch (const Refusal& refusal) {
        result.problem = Problem{refusal.what(), refusal.topic, refusal.line, refusal.advice};
    } catch (const InputError& error) {
        result.problem = Problem{error.what()};
    }
    return result;
}

std::string problem_text(const Problem& problem) {
    return joined(
        {(problem.line > 0 ? fmt::format("line {}: ", problem.line) : "") + problem.message, problem.advice},
        "; ");
}

Preview read_whole(const Source& source, const Mapping& mapping) {
    Preview result = preview(source, mapping);
    if (result.problem) {
        throw InputError(
            fmt::format("cannot import {}: {}", printable(source.name), problem_text(*result.problem)));
    }
    return result;
}

std::vector<Run> read_runs(const Source& source, const Mapping& mapping) {
    return read_whole(source, mapping).runs;
}

} // namespace splitpoint::importing
