#pragma once

#include "app/services/exec/forecast.hpp"

namespace splitpoint::exec {

/// For opening and calibrating a device, once in a program's life. docs/performance.md has the measurement.
inline constexpr double usual_setup_s = 0.55;
/// For loading and checking the kernels of each further basis and precision.
inline constexpr double further_setup_s = 0.05;

/// Gives a forecast its sentence and first assumptions. `unmeasured_s` is the wall time in calls that might
/// gain, but that no measured size covers.
void word_forecast(ProgramForecast& forecast, const Profile& profile, double unmeasured_s);

std::string ceiling_sentence(const Profile& profile);

} // namespace splitpoint::exec
