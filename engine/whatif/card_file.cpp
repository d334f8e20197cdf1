#include "engine/formats/atomic_file.hpp"
#include "engine/plan/format.hpp"
#include "engine/plan/text.hpp"
#include "engine/protocol/json.hpp"
#include "engine/types/input_error.hpp"
#include "engine/whatif/cards.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace splitpoint::whatif {
namespace {

constexpr const char* cards_format = "splitpoint-cards";
constexpr int cards_version = 1;
constexpr std::size_t most_cards = 1000;

Card card_from(const Json& entry) {
    if (!entry.is_object() || !entry.contains("name") || !entry["name"].is_string()) {
        throw InputError("a card has no name");
    }
    Card card{.name = entry["name"].get<std::string>()};
    for (const CardField& field : card_fields()) {
        if (const auto value = entry.find(field.key); value != entry.end() && !value->is_null()) {
            field.set(card, value->is_string() ? value->get<std::string>() : dump_json(*value));
        }
    }
    validate(card);
    return card;
}

std::vector<Card> cards_from(const Json& json) {
    if (!json.is_object() || json.value("format", Json()) != cards_format ||
        !json.value("cards", Json()).is_array()) {
        throw InputError("it is not a file of cards");
    }
    if (json.value("format_version", Json()) != cards_version) {
        throw InputError("its format_version is not one that this Splitpoint reads; a newer one may");
    }
    if (json["cards"].size() > most_cards) {
        throw InputError(fmt::format("it has more than {} cards", most_cards));
    }
    std::vector<Card> cards;
    for (const Json& entry : json["cards"]) {
        const Card card = card_from(entry);
        if (card_named(cards, card.name) != nullptr) {
            throw InputError("it has two cards named " + in_quotes(card.name));
        }
        cards.push_back(card);
    }
    return cards;
}

} // namespace

CardFile::CardFile(const std::filesystem::path& database) : path_(database.string() + "-cards.json") {}

std::vector<Card> CardFile::read() const {
    if (std::error_code error; !std::filesystem::exists(path_, error) && !error) {
        return {};
    }
    const std::string text = read_small_file(path_);
    try {
        return cards_from(parse_json(text));
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot read {}: {}", printable(path_.string()), error.what()));
    }
}

void CardFile::put(const Card& card) const {
    validate(card);
    std::vector<Card> cards = read();
    const Card* known = card_named(cards, card.name);
    if (known == nullptr && cards.size() == most_cards) {
        throw InputError(fmt::format("there may be at most {} cards", most_cards));
    }
    (known == nullptr ? cards.emplace_back() : cards[known - cards.data()]) = card;
    Json entries = Json::array();
    for (const Card& each : cards) {
        Json entry{{"name", trimmed(each.name)}};
        for (const CardField& field : card_fields()) {
            if (const std::string text = field.get(each); !text.empty()) {
                entry[field.key] = text;
            }
        }
        if (entry.size() > 1) {
            entries.push_back(entry);
        }
    }
    const Json json{{"format", cards_format}, {"format_version", cards_version}, {"cards", entries}};
    formats::write_file(path_, dump_json(json, 2) + "\n");
}

} // namespace splitpoint::whatif
