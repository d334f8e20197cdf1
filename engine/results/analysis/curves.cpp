#include "engine/results/analysis/curves.hpp"

#include "engine/core/plan/baselines.hpp"
#include "engine/core/text/format.hpp"
#include "engine/results/analysis/sizes.hpp"

#include <algorithm>
#include <cmath>

namespace splitpoint::analysis {
namespace {

bool lies_before(const Point* left, const Point* right) {
    const auto place = [](const Point& point) {
        const Setting& setting = point.setting;
        return std::tuple(setting.chunks, setting.shares.size() > 1 ? setting.shares[1] : 0.0, point.id);
    };
    return place(*left) < place(*right);
}

} // namespace

bool is_faulty(PointStatus status) {
    return status == PointStatus::wrong || status == PointStatus::failed;
}

std::optional<int> sole_device(const Point& point) {
    const std::vector<double>& planned = point.setting.shares;
    const std::size_t devices = planned.empty() ? point.work.size() : planned.size();
    std::optional<int> sole;
    for (std::size_t device = 0; device < devices; ++device) {
        // A method may give a device work that the share does not count, such as a factorization's panels.
        const bool helps = !planned.empty() && point.setting.method != Method::none &&
                           device < point.work.size() && point.work[device].finish_s > 0;
        if (helps || (planned.empty() ? point.work[device].share : planned[device]) > 0) {
            if (sole) {
                return std::nullopt;
            }
            sole = static_cast<int>(device);
        }
    }
    return sole;
}

std::optional<Shares> rounded_shares(const Point& point) {
    constexpr double notable = 1.0 / 32;
    const Shares& planned = point.setting.shares;
    if (planned.size() != point.work.size() || sole_device(point)) {
        return std::nullopt;
    }
    Shares real(planned.size());
    std::ranges::transform(point.work, real.begin(), &DeviceWork::share);
    const auto near = [](double one, double other) { return std::abs(one - other) <= notable; };
    return std::ranges::equal(planned, real, near) ? std::nullopt : std::optional(real);
}

std::string rounding_note(const Point& point) {
    const std::optional<Shares> shares = rounded_shares(point);
    return shares ? " (really " + format_shares(*shares) + ")" : "";
}

std::vector<Shape> sizes_of(std::span<const Point> points) {
    std::vector<Shape> sizes;
    for (const auto& size : points_by_size(points)) {
        sizes.push_back(size.first);
    }
    return sizes;
}

CurveKey curve_key(const Setting& setting) {
    return {setting.shape, setting.strategy, setting.order, setting.series, setting.method, setting.block};
}

std::vector<Curve> curves_of(std::span<const Point> points) {
    std::vector<Curve> curves;
    for (const auto& size : points_by_size(points)) {
        std::map<CurveKey, PointList> of_size;
        for (const Point* point : size.second) {
            of_size[curve_key(point->setting)].push_back(point);
        }
        const auto first = std::ssize(curves);
        for (auto& [key, members] : of_size) {
            std::sort(members.begin(), members.end(), lies_before);
            curves.push_back({key, std::move(members)});
        }
        // Methods keep the order of the plan, in which they were measured.
        std::ranges::stable_sort(std::span(curves).subspan(first), {}, [](const Curve& curve) {
            return std::tuple(curve.key.strategy, curve.key.order, curve.key.series,
                              std::ranges::min(curve.points, {}, &Point::id)->id);
        });
    }
    return curves;
}

const Point* fastest_point(const Curve& curve) {
    const Point* fastest = nullptr;
    for (const Point* point : curve.points) {
        keep_faster(fastest, *point);
    }
    return fastest;
}

void Variety::include(std::span<const Point> points) {
    std::map<Shape, const Setting*> first;
    for (const Point& point : points) {
        if (const Setting& setting = point.setting; !is_baseline(setting.strategy)) {
            const Setting& known = *first.try_emplace(setting.shape, &setting).first->second;
            methods = methods || setting.method != known.method || setting.method == Method::emulated;
            blocks = blocks || setting.block != known.block;
        }
    }
}

Setting Variety::reduced(Setting setting) const {
    setting.method = methods ? setting.method : Method::none;
    setting.block = blocks ? setting.block : 0;
    return setting;
}

std::string Variety::label(const CurveKey& key) const {
    return format_setting(reduced({.method = key.method, .block = key.block}));
}

const Point* point_with_id(std::span<const Point> points, int id) {
    const auto found = std::ranges::find(points, id, &Point::id);
    return found == points.end() ? nullptr : &*found;
}

const Study* study_of(const Run& run, const Shape& shape) {
    const auto found = std::ranges::find(run.studies, shape, &Study::shape);
    return found == run.studies.end() ? nullptr : &*found;
}

} // namespace splitpoint::analysis
