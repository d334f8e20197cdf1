#pragma once

#include "engine/core/types/run.hpp"

/// What JSON's kinds cannot promise, and the rest of the product relies on. Each throws InputError.
namespace splitpoint::protocol {

void check_values(const Point& point);
void check_values(const Study& study);
void check_values(const ProbeResult& probe);
void check_values(const Profile& profile);
void check_values(const Run& run);

/// That it speaks only of devices that the plan has.
void check_devices(const Point& point, const Plan& plan);
void check_devices(const Study& study, const Plan& plan);

/// An imported table may name a method that is none of ours. It then names the point's series.
void set_method(Setting& setting, std::string_view word);

} // namespace splitpoint::protocol
