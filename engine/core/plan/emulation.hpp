#pragma once

#include "engine/core/types/emulated.hpp"

/// What a plan asks of emulation, and the words for what ran.
namespace splitpoint {

bool allows_emulation(const Plan& plan);

/// True also of a plan that lists no methods.
bool allows_native(const Plan& plan);

/// Whether the workload and the precision can be emulated.
bool may_ask_for_emulation(const Plan& plan);

/// 0 for that of native arithmetic.
double accuracy_of(const Plan& plan);

/// Throws InputError if the plan asks for emulation, or for an accuracy, that it cannot have.
void check_emulation(const Plan& plan);

/// "emulated", "native and emulated"; empty unless the plan allows emulation.
std::string methods_phrase(const Plan& plan);

/// " at accuracy 1e-08"; empty for that of native arithmetic.
std::string accuracy_phrase(double accuracy);

/// To follow a point's setting: " (15 moduli)", " (88%, 15 moduli)", " (ran natively)", or nothing.
std::string emulation_note(const Point& point);

/// "88% emulated, with up to 15 moduli; 12% native, as that ends sooner"
std::string emulation_account(const Emulated& emulated);

/// Of the whole point. Empty unless it asked for emulation and ran.
std::string emulation_account(const Point& point);

/// For a point that asked for emulation, if its operands ruled some out or if none took place.
std::optional<Warning> native_label(const Point& point);

} // namespace splitpoint
