#include "app/window/experiment/plan_fields.hpp"

#include "app/window/experiment/plan_lists.hpp"
#include "app/window/experiment/workload_fields.hpp"
#include "app/window/widgets/check_boxes.hpp"
#include "app/window/widgets/device_list.hpp"
#include "app/window/widgets/field_form.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"

namespace splitpoint::views {
namespace {

using Field = FieldForm::Field;

std::function<bool(const Plan&)> with_strategy(Strategy strategy) {
    return [strategy](const Plan& plan) { return std::ranges::count(plan.strategies, strategy) > 0; };
}

void add_string(FieldForm& form, const Field& field, const QString& hint, std::string Plan::*member,
                FieldForm::Browse browse) {
    form.add_text(
        field, hint, [=](const Plan& plan) { return plan.*member; },
        [=](Plan& plan, const std::string& text) { plan.*member = text; }, browse);
}

void add_devices(FieldForm& form, DeviceList* devices) {
    QObject::connect(devices, &DeviceList::changed, &form, &FieldForm::edit);
    form.add(
        {"device-list"}, devices, [devices](const Plan& plan) { devices->set_devices(plan.devices); },
        [devices](Plan& plan) { plan.devices = devices->devices(); });
}

void add_common_fields(FieldForm& form, PlanLists& lists) {
    add_string(form, {"name", "Name", "What the Runs page and the charts call this run."}, "optional",
               &Plan::name, FieldForm::Browse::none);
    add_workload_fields(form);
    lists.add_precision(form);
    lists.add_memory(form);
    lists.add_threads(form);
    add_strategy_fields(form);
    add_field(
        form,
        {"shares", "Shares",
         "Such as 0,90%,15/16,1. For three devices or more, one fraction for each: 0.1:0.6:0.3. Find chooses "
         "its own.",
         [](const Plan& plan) {
             return with_strategy(Strategy::static_split)(plan) &&
                    (!kind_of(plan).indivisible || !plan.shares.empty());
         }},
        "even steps");
    add_field(form, {"steps", "Steps", "16 steps measure the shares 0/16 to 16/16.", [](const Plan& plan) {
                         return plan.shares.empty() && with_strategy(Strategy::static_split)(plan) &&
                                !kind_of(plan).indivisible;
                     }});
    add_field(form, {"chunks", "Chunks", "The chunk counts that dynamic scheduling is measured with.",
                     with_strategy(Strategy::dynamic)});
}

void add_sampling_fields(FieldForm& form) {
    form.begin_fold("Sampling");
    add_field(
        form,
        {"samples", "Samples", "A fixed count for each point, in place of the tolerance and the budget."},
        "until precise");
    const auto adaptive = [](const Plan& plan) { return plan.samples == 0; };
    add_field(form,
              {"tolerance", "Tolerance",
               "A point is done when its interval's half-width is this fraction of its median.", adaptive});
    add_field(form, {"budget", "Budget (s)",
                     "Sampling of a size ends after this many seconds, precise or not.", adaptive});
    add_field(form, {"seed", "Seed", "Of the random operands."});
    add_field(form, {"reuse", "Also measure reuse",
                     "How many products on one uploaded operand repay the upload.", with_option("reuse")});
}

void add_limits(FieldForm& form) {
    add_field(
        form,
        {"threads", "Threads", "Of the CPU's BLAS. By default, the usable cores less one for each GPU."},
        "automatic");
    add_field(form,
              {"device-memory", "Memory cap",
               "For each accelerator, such as 4GiB. Larger problems are streamed through it."},
              "none");
}

void add_resource_fields(FieldForm& form, DeviceList* devices, PlanLists& lists) {
    form.begin_fold("Resources");
    lists.add_device_sets(form, devices);
    lists.add_memory_cap(form);
    add_check_boxes(
        form, {"launch-orders", "Launch order", "Tick both to compare them."},
        {enum_box(&Plan::launch_orders, LaunchOrder::listed, "Start the devices in the order of the list"),
         enum_box(&Plan::launch_orders, LaunchOrder::reversed, "Start the last device first")},
        [](Plan& plan) { plan.launch_orders.clear(); });
}

void add_operand_fields(FieldForm& form) {
    form.begin_fold("Operands");
    const QString own =
        "Your own matrix, as NumPy, Matrix Market, MATLAB or text. Files set the size, in place of Sizes.";
    add_string(form, {"a-file", "File of A", own, with_option("a")}, "random", &Plan::a_file,
               FieldForm::Browse::open);
    add_string(form, {"b-file", "File of B", own, with_option("b")}, "random", &Plan::b_file,
               FieldForm::Browse::open);
    add_workload_options(
        form, [](const WorkloadOption& option) { return option.role != WorkloadOption::Role::size; });
}

} // namespace

void add_plan_fields(FieldForm& form, DeviceList* devices, PlanLists& lists) {
    add_devices(form, devices);
    add_common_fields(form, lists);
    add_sampling_fields(form);
    add_resource_fields(form, devices, lists);
    add_operand_fields(form);
}

void add_multiply_fields(FieldForm& form, DeviceList* devices) {
    add_string(form, {"a-file", "File of A"}, {}, &Plan::a_file, FieldForm::Browse::open);
    add_string(form, {"b-file", "File of B"}, {}, &Plan::b_file, FieldForm::Browse::open);
    add_string(form, {"output-file", "Write C to", "An existing file is replaced."}, {}, &Plan::output_file,
               FieldForm::Browse::save);
    add_precision(form);
    add_method_fields(form);
    form.add_text(
        {"share", "Share", "Such as 75%, or one fraction for each device: 0.1:0.6:0.3."},
        "the best that stored runs have found", [](const Plan& plan) { return spell_shares(plan.shares); },
        [](Plan& plan, const std::string& text) { plan.shares = {parse_shares(text)}; });
    add_devices(form, devices);
    form.begin_fold("More");
    add_workload_options(form, [](const WorkloadOption& option) {
        return option.in_multiply && takes_option(kind_of({}), option.key);
    });
    add_limits(form);
}

} // namespace splitpoint::views
