#pragma once

#include "app/window/widgets/field_form.hpp"
#include "engine/core/plan/workloads/option.hpp"

/// The fields whose choices depend on the workload.
namespace splitpoint::views {

/// For Field::applies: whether the workload takes the plan option with this key.
std::function<bool(const Plan&)> with_option(std::string_view key);

/// For the plan option whose flag is the field's name. It reads and shows its text as the command line does.
/// The option's help and default stand in for an empty tip and hint.
void add_field(FieldForm& form, FieldForm::Field field, const QString& hint = {});

void add_workload_options(FieldForm& form, bool (*wanted)(const WorkloadOption&));

/// The workload, its sizes and its own parameters.
void add_workload_fields(FieldForm& form);

void add_precision(FieldForm& form);

/// The methods, and the accuracy of emulation.
void add_method_fields(FieldForm& form);

/// Strategies, methods and block sizes.
void add_strategy_fields(FieldForm& form);

} // namespace splitpoint::views
