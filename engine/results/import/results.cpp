#include "engine/results/import/results.hpp"

#include "engine/core/text/names.hpp"
#include "engine/results/analysis/curves.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <fmt/core.h>

#include <set>

namespace splitpoint::importing {

void plan_from_points(Run& run) {
    std::set<Strategy> strategies;
    std::set<LaunchOrder> orders;
    std::set<Shares> shares;
    std::set<int> chunks;
    std::set<Method> methods;
    std::set<int> blocks;
    for (const Point& point : run.points) {
        const Setting& setting = point.setting;
        strategies.insert(setting.strategy);
        orders.insert(setting.order);
        methods.insert(setting.method);
        blocks.insert(setting.block);
        if (setting.strategy == Strategy::static_split && setting.shares.size() > 1) {
            shares.insert(setting.shares.size() == 2 ? Shares{setting.shares[1]} : setting.shares);
        } else if (setting.chunks > 0) {
            chunks.insert(setting.chunks);
        }
    }
    run.plan.sizes = analysis::sizes_of(run.points);
    run.plan.strategies.assign(strategies.begin(), strategies.end());
    run.plan.launch_orders.assign(orders.begin(), orders.end());
    run.plan.shares.assign(shares.begin(), shares.end());
    methods.erase(Method::none);
    blocks.erase(0);
    run.plan.methods.assign(methods.begin(), methods.end());
    run.plan.blocks.assign(blocks.begin(), blocks.end());
    if (!chunks.empty()) {
        run.plan.chunks.assign(chunks.begin(), chunks.end());
    }
}

std::string content_uid(const Run& run) {
    // This text is a stored format: if it changes, tables that were imported before would be added again.
    std::string content(splitpoint::name_of(run.plan.precision));
    for (const std::string& device : run.plan.devices) {
        content.append("\n").append(device);
    }
    for (const Point& point : run.points) {
        const Setting& setting = point.setting;
        // Single precision hides the last digits, which a change of unit rounds differently.
        content += fmt::format("\n{} {} {} {} {} {} {} {}", setting.shape.m, setting.shape.n, setting.shape.k,
                               name_of(setting.strategy), setting.chunks,
                               static_cast<float>(share_of(point).value_or(-1)),
                               static_cast<float>(point.timing ? point.timing->median_s : 0), setting.series);
        if (run.plan.workload != Plan().workload) {
            content += fmt::format(" {} {} {}", run.plan.workload, name_of(setting.method), setting.block);
        }
    }
    for (const ProbeResult& probe : run.probes) {
        content +=
            fmt::format("\n{} {} {}", probe.device, probe.name, static_cast<float>(probe.value.value_or(0)));
    }
    if (run.profile) {
        content += fmt::format("\n{} {}", run.profile->wall_s, run.profile->busy_s);
    }
    return to_string(boost::uuids::name_generator_sha1(boost::uuids::ns::oid())(content));
}

} // namespace splitpoint::importing
