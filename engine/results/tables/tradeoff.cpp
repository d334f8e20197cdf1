#include "engine/results/tables/tradeoff.hpp"

#include "engine/core/plan/operation.hpp"
#include "engine/core/plan/tradeoff.hpp"
#include "engine/core/types/devices.hpp"
#include "engine/results/analysis/tradeoff.hpp"
#include "engine/results/analysis/wording.hpp"

#include <tuple>

namespace splitpoint::tables {
namespace {

void add_alternative(Table& table, const Run& run, const analysis::TradeoffAnswer& answer,
                     const Alternative& each) {
    const Timing& timing = each.timing;
    const bool is_wrong = analysis::is_wrong(each);
    const bool is_chosen = &each == answer.fastest;
    Row& row =
        table.add({format_shape(answer.shape), device_label(run.plan, answer.tradeoff->device),
                   format_alternative(each), each.moduli > 0 ? std::to_string(each.moduli) : "",
                   is_wrong ? "" : format_seconds(timing.median_s),
                   timing.interval_s ? format_seconds(timing.interval_s->low) + " to " +
                                           format_seconds(timing.interval_s->high)
                                     : "",
                   is_wrong || &each == answer.native
                       ? ""
                       : analysis::ratio_text({analysis::ratio_of(answer.native->timing, timing).value}),
                   format_error(each.element_error), format_error(each.error),
                   is_wrong                       ? "wrong"
                   : analysis::was_declined(each) ? "ran natively"
                                                  : (is_chosen ? "the answer" : "")});
    row.emphasis = is_chosen ? Emphasis::best : Emphasis::none;
    row.tone = is_wrong ? std::optional(Tone::bad) : std::nullopt;
}

} // namespace

Table tradeoff_table(const Run& run) {
    Table table{.columns = {numbers("size"),
                            {"device", Content::label},
                            {"method"},
                            numbers("moduli"),
                            numbers("median"),
                            numbers("95% interval"),
                            numbers("speed"),
                            numbers("element error"),
                            numbers("relative error"),
                            {"remarks"}}};
    for (const analysis::TradeoffAnswer& answer : analysis::tradeoff_answers(run)) {
        std::vector<const Alternative*> listed;
        for (const Alternative& each : answer.tradeoff->alternatives) {
            listed.push_back(&each);
        }
        std::ranges::stable_sort(listed, {}, [&](const Alternative* each) {
            return std::tuple(each->precision != run.plan.precision, each->accuracy);
        });
        for (const Alternative* each : listed) {
            add_alternative(table, run, answer, *each);
        }
    }
    return table;
}

Table brief_tradeoff_table(const Run& run) {
    Table table = tradeoff_table(run);
    for (const std::string_view heading : {"device", "95% interval", "relative error"}) {
        const auto column = std::ranges::find(table.columns, heading, &Column::heading);
        for (Row& row : table.rows) {
            row.cells.erase(row.cells.begin() + (column - table.columns.begin()));
        }
        table.columns.erase(column);
    }
    return table;
}

} // namespace splitpoint::tables
