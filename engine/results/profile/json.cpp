#include "engine/results/profile/json.hpp"

#include "engine/core/text/names.hpp"

#include <nlohmann/json.hpp>

namespace splitpoint::profiles {

void put_routines(Json& document, const Account& account) {
    document["wall_s"] = account.profile.wall_s;
    document["busy_s"] = account.profile.busy_s;
    Json& routines = document["routines"] = Json::array();
    for (const RoutineTotal& total : routine_totals(account)) {
        Json stayed = Json::array();
        for (const auto& [reason, count, seconds] : total.stayed) {
            stayed.push_back({{"reason", reason}, {"count", count}, {"seconds", seconds}});
        }
        routines.push_back({{"name", total.name},
                            {"count", total.count},
                            {"seconds", total.seconds},
                            {"offloaded", total.offloaded},
                            {"precision", name_of(total.precision)},
                            {"offloaded_inside", total.offloaded_inside},
                            {"stayed", std::move(stayed)}});
    }
}

} // namespace splitpoint::profiles
