#include "engine/results/whatif/catalogue.hpp"

#include "engine/core/text/text.hpp"
#include "engine/results/whatif/card_json.hpp"
#include "engine/results/whatif/card_search.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace splitpoint::whatif {
namespace {

/// A line for each source, which begins with the figures that it confirms, and then the remarks.
std::string sources_of(const Json& entry, const Json& sources) {
    const auto listed = [](const std::string& keys) {
        const std::vector<std::string_view> words = split_at(keys, " ");
        return joined({words.begin(), words.end()});
    };
    std::vector<std::string> lines;
    for (const auto& source : entry.at("sources").items()) {
        lines.push_back(listed(source.value().get<std::string>()) + ": " +
                        sources.at(source.key()).get<std::string>());
    }
    if (entry.contains("derived")) {
        lines.push_back(listed(entry.at("derived").get<std::string>()) + ": derived");
    }
    lines.push_back(entry.value("note", ""));
    return joined(lines, "\n");
}

std::vector<Card> read_catalogue() {
    const std::map<std::string_view, std::string_view> files{
#include "cards.inc"
    };
    const Json json = parse_json(files.at("catalogue"));
    std::vector<Card> cards = cards_from(json);
    for (std::size_t index = 0; index < cards.size(); ++index) {
        const Json& entry = json.at("cards").at(index);
        cards[index].maker = entry.at("maker").get<std::string>();
        cards[index].also = entry.value("also", "");
        cards[index].lacks_int8_units = entry.value("no_int8_units", false);
        cards[index].driver_name = entry.value("driver_name", "");
        cards[index].source = sources_of(entry, json.at("sources"));
    }
    return cards;
}

/// The user's entry for this card of the catalogue: that of its very name, or else the last that means it.
const Card* entry_for(const std::vector<Card>& own, const Card& listed) {
    const Card* found = card_named(own, listed.name);
    for (auto entry = own.rbegin(); found == nullptr && entry != own.rend(); ++entry) {
        if (!entry->has_data_sheet() && is_name_of(listed, entry->name)) {
            found = &*entry;
        }
    }
    return found;
}

} // namespace

const std::vector<Card>& catalogue() {
    static const std::vector<Card> cards = read_catalogue();
    return cards;
}

const Card* catalogue_card(std::string_view name) {
    const auto found =
        std::ranges::find_if(catalogue(), [&](const Card& card) { return is_name_of(card, name); });
    return found == catalogue().end() ? nullptr : &*found;
}

std::string price_holder(const std::vector<Card>& own, const Card& listed) {
    const Card* entry = entry_for(own, listed);
    return entry != nullptr ? entry->name : listed.name;
}

std::vector<Card> priced_catalogue(const std::vector<Card>& own) {
    std::vector<Card> cards = catalogue();
    for (Card& card : cards) {
        if (const Card* entry = entry_for(own, card)) {
            card.price = entry->price;
            card.power_w = entry->power_w > 0 ? entry->power_w : card.power_w;
        }
    }
    return cards;
}

std::vector<Card> data_sheets(const std::vector<Card>& own) {
    std::vector<Card> sheets = own;
    std::erase_if(sheets, [](const Card& card) { return !card.has_data_sheet(); });
    for (Card& card : priced_catalogue(own)) {
        if (card_named(sheets, card.name) == nullptr) {
            sheets.push_back(std::move(card));
        }
    }
    return sheets;
}

std::vector<Card> cards_to_rank(const std::vector<Card>& own, std::vector<Card> chosen) {
    for (const Card& card : own) {
        chosen.push_back({card.name, card.price, card.power_w});
    }
    return chosen;
}

} // namespace splitpoint::whatif
