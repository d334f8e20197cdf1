#include "engine/results/charts/notes.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/charts/geometry.hpp"

#include <fmt/format.h>

#include <sstream>

namespace splitpoint::plots {
namespace {

/// Of a line `Point #12: text`.
std::optional<std::pair<int, std::string>> note_in(std::string_view line) {
    constexpr std::string_view start = "Point #";
    const std::size_t colon = line.find_first_not_of("0123456789", start.size());
    if (!line.starts_with(start) || colon == start.size() || colon > start.size() + 9 || line[colon] != ':') {
        return std::nullopt;
    }
    const std::string_view text = trimmed(line.substr(colon + 1));
    if (text.empty()) {
        return std::nullopt;
    }
    return std::pair(std::stoi(std::string(line.substr(start.size(), colon - start.size()))),
                     printable(text));
}

std::vector<std::string> lines_of_notes(const std::string& run_notes) {
    std::vector<std::string> lines;
    std::istringstream text(run_notes.empty() ? "" : run_notes + '\n');
    for (std::string line; std::getline(text, line);) {
        lines.push_back(line);
    }
    return lines;
}

double middle_of(const Axis& axis, Range range) {
    return value_at_fraction(axis, range, 0.5);
}

std::optional<Caption> caption_of(const Note& note, const Chart& chart, const Chart& panel) {
    for (const Box& box : panel.boxes) {
        if (box.point == note.point) {
            return Caption{note.point, middle_of(chart.x, box.x), middle_of(chart.y, box.y), note.text};
        }
    }
    for (const Series& series : panel.series) {
        for (const Sample& sample : series.samples) {
            if (sample.point == note.point && sample.y) {
                return Caption{note.point, sample.x, *sample.y, note.text};
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::map<int, std::string> point_notes(const std::string& run_notes) {
    std::map<int, std::string> notes;
    for (const std::string& line : lines_of_notes(run_notes)) {
        if (const auto note = note_in(line)) {
            notes[note->first] = joined({notes[note->first], note->second}, " ");
        }
    }
    return notes;
}

std::string with_point_note(const std::string& run_notes, int point, const std::string& text) {
    std::vector<std::string> lines = lines_of_notes(run_notes);
    std::erase_if(lines, [point](const std::string& line) {
        const auto note = note_in(line);
        return note && note->first == point;
    });
    const std::string one_line = printable(text);
    const std::vector<std::string_view> words = split_at(one_line, " ");
    if (const std::string note = joined({words.begin(), words.end()}, " "); !note.empty()) {
        lines.push_back(fmt::format("Point #{}: {}", point, note));
    }
    return fmt::to_string(fmt::join(lines, "\n"));
}

std::string only_point_notes(const std::string& run_notes) {
    std::vector<std::string> lines = lines_of_notes(run_notes);
    std::erase_if(lines, [](const std::string& line) { return !note_in(line); });
    return joined(lines, "\n");
}

std::vector<Caption> captions_of(const Chart& chart, const Chart& panel) {
    std::vector<Caption> captions;
    for (const Note& note : chart.notes) {
        if (auto caption = caption_of(note, chart, panel)) {
            captions.push_back(std::move(*caption));
        }
    }
    for (const Series& series : panel.series) {
        for (const Sample& sample : series.samples) {
            if (sample.y && !sample.label.empty()) {
                captions.push_back({std::nullopt, sample.x, *sample.y, sample.label});
            }
        }
    }
    return captions;
}

} // namespace splitpoint::plots
