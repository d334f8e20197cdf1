#pragma once

#include "engine/core/types/plan.hpp"

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string_view>

namespace splitpoint::whatif {

inline constexpr std::size_t most_name_bytes = 200;

/// A data sheet, from the user or the catalogue. Or only a price and a power, for the measured device or the
/// card of the catalogue that has this name. Zero and empty mean unknown.
struct Card {
    std::string name;
    double price = 0;
    double power_w = 0;
    std::map<Precision, double> peak_gflops;
    std::int64_t memory_bytes = 0;
    double memory_bytes_per_s = 0;
    std::string link;              ///< As parse_link reads it.
    double int8_gops = 0;          ///< The dense peak of its matrix units.
    std::string maker;             ///< Only the catalogue has this and the next two.
    std::string also;              ///< Words that people may add to its name.
    std::string source;            ///< Where its figures come from, in several lines.
    bool lacks_int8_units = false; ///< Likewise. Without it, an `int8_gops` of 0 is only unknown.
    std::string driver_name; ///< Likewise: what its driver calls it, where that does not read as its name.

    [[nodiscard]] bool has_data_sheet() const { return !peak_gflops.empty(); }
    [[nodiscard]] bool is_built_in() const { return !source.empty(); }
    /// Otherwise Splitpoint drives it through OpenCL. A user's own card is taken to be NVIDIA's.
    [[nodiscard]] bool runs_cuda() const { return !is_built_in() || maker == "NVIDIA"; }
    bool operator==(const Card&) const = default;
};

/// One figure of a card as text. The flags of `card`, the window's form and the file all use these.
struct CardField {
    std::string key;
    std::string label;
    std::string example;
    std::string help;
    std::function<std::string(const Card&)> get;
    /// Empty text clears the figure. Throws InputError.
    std::function<void(Card&, std::string_view)> set;
    bool counts_thousands = false; ///< Its usual values run to four digits or more.

    /// Whether text that is about to replace the card's figure has a point that may mark thousands.
    [[nodiscard]] bool is_ambiguous(const Card& card, std::string_view text) const;

    /// As `set`, for what a person has just typed: a number that reads in two ways is refused.
    void enter(Card& card, std::string_view text) const;
};

const std::vector<CardField>& card_fields();

/// Throws InputError for a card without a name, or a data sheet without its memory or link.
void validate(const Card& card);

/// Letter case and the kind of blanks are ignored. Null if there is none.
const Card* card_named(const std::vector<Card>& cards, std::string_view name);

/// The cards in the file beside one database of runs. Every call reads that file anew, so the
/// window and the command line see each other's changes. A damaged file throws InputError and is left alone.
class CardFile {
public:
    explicit CardFile(const std::filesystem::path& database);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::vector<Card> read() const;

    /// Reads, changes and writes one card in one step, so that nobody else's edit is lost, and returns it. A
    /// new card begins as its name alone, and one that ends so is removed. It may take a name that is free.
    /// Whatever else was written into the file stays.
    Card edit(const std::string& name, const std::function<void(Card&)>& change) const;

    /// Adds the card, or replaces the one of its name.
    void put(const Card& card) const;

private:
    std::filesystem::path path_;
};

} // namespace splitpoint::whatif
