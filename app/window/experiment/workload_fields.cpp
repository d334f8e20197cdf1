#include "app/window/experiment/workload_fields.hpp"

#include "app/window/models/table_model.hpp"
#include "app/window/widgets/check_boxes.hpp"
#include "engine/core/plan/baselines.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/options.hpp"
#include "engine/core/plan/parse.hpp"
#include "engine/core/plan/workloads/gemm.hpp"
#include "engine/core/plan/workloads/kind.hpp"
#include "engine/core/presets/presets.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"

#include <QComboBox>
#include <QLineEdit>
#include <QListView>
#include <QStandardItemModel>

namespace splitpoint::views {
namespace {

template <class Value>
bool offers(const Plan& plan, std::vector<Value> WorkloadKind::*list, Value value) {
    const WorkloadKind* kind = find_kind(plan.workload);
    return kind != nullptr && std::ranges::count(kind->*list, value) > 0;
}

/// The same experiment on another workload: what that lacks is dropped, and the sizes are its own.
Plan carried_over(Plan plan, const WorkloadKind& kind) {
    plan.workload = kind.name;
    plan.sizes = parse_sizes(kind.example_sizes);
    plan.methods.clear();
    if (kind.indivisible) {
        plan.shares.clear();
    }
    if (is_preset_title(plan.name)) {
        plan.name.clear();
    }
    for (const PlanOption& option : plan_options()) {
        if (!takes_option(kind, option.key) && !option.is_default(plan)) {
            option.set(plan, option.get({}), {});
        }
    }
    plan.a_file = plan.b_file = "";
    if (!offers(plan, &WorkloadKind::precisions, plan.precision)) {
        plan.precision = kind.precisions.front();
    }
    std::erase_if(plan.strategies,
                  [&](Strategy strategy) { return !offers(plan, &WorkloadKind::strategies, strategy); });
    if (plan.strategies.empty()) {
        plan.strategies = Plan().strategies;
    }
    return plan;
}

void add_workload_choice(FieldForm& form) {
    auto* box = new QComboBox;
    for (const WorkloadKind& kind : workload_kinds()) {
        box->addItem(QString::fromStdString(kind.name));
        box->setItemData(box->count() - 1, models::plain_tip(QString::fromStdString(kind.summary)),
                         Qt::ToolTipRole);
    }
    QObject::connect(box, &QComboBox::activated, &form, [&form](int index) {
        if (const WorkloadKind& kind = workload_kinds()[index]; kind.name != form.draft().workload) {
            form.set_plan(carried_over(form.draft(), kind));
        }
    });
    form.add(
        {"workload", "Workload"}, box,
        [box](const Plan& plan) {
            box->setCurrentIndex(box->findText(QString::fromStdString(plan.workload)));
        },
        [box](Plan& plan) {
            if (box->currentIndex() < 0) {
                throw InputError("choose one of these");
            }
            const WorkloadKind& kind = workload_kinds()[box->currentIndex()];
            plan.workload = kind.name;
            box->setToolTip(models::plain_tip(QString::fromStdString(kind.summary)));
        });
}

void add_sizes(FieldForm& form) {
    QLineEdit* line = form.add_text(
        {"sizes", "Sizes"}, {}, [](const Plan& plan) { return spell_sizes(plan.sizes); },
        [](Plan& plan, const std::string& text) { plan.sizes = parse_sizes(text); });
    QObject::connect(&form, &FieldForm::edited, line, [&form, line] {
        if (const WorkloadKind* kind = find_kind(form.draft().workload)) {
            line->setPlaceholderText(QString::fromStdString("such as " + kind->example_sizes));
            line->setToolTip(models::plain_tip(
                QString::fromStdString(kind->size_help + ".\nSeparate sizes by commas. Ranges such as "
                                                         "1020:1029 or 512:4096:512, and @file, work too.")));
        }
    });
}

/// What a plan that lists no methods measures.
std::vector<Method> usual_methods(const Plan& plan) {
    const WorkloadKind* kind = find_kind(plan.workload);
    std::vector<Method> methods;
    for (const MethodTraits& method : kind != nullptr ? kind->methods : std::vector<MethodTraits>()) {
        if (!method.on_request || method.id == Method::native) {
            methods.push_back(method.id);
        }
    }
    return methods;
}

QString method_tip(const MethodTraits& method) {
    if (method.id == Method::emulated) {
        return "Builds the product from exact int8 products, on the matrix units. It is as accurate as "
               "native "
               "arithmetic, and often faster at large sizes. Tick both to learn which wins.";
    }
    return method.id == Method::native ? "The device's own floating-point arithmetic"
                                       : QString::fromStdString("With " + method.title);
}

std::vector<CheckBox> method_boxes() {
    std::vector<CheckBox> boxes;
    for (const WorkloadKind& kind : workload_kinds()) {
        for (const MethodTraits& method : kind.methods) {
            const std::string name(name_of(method.id));
            if (std::ranges::count(boxes, name, &CheckBox::name) > 0) {
                continue;
            }
            const auto offered = [&method](const Plan& plan) {
                return find_method(plan, method.id) != nullptr;
            };
            const auto is_set = [&method](const Plan& plan) {
                return std::ranges::count(plan.methods.empty() ? usual_methods(plan) : plan.methods,
                                          method.id) > 0;
            };
            const auto set = [&method](Plan& plan) { plan.methods.push_back(method.id); };
            boxes.push_back({name, method_tip(method), is_set, set, offered});
        }
    }
    return boxes;
}

} // namespace

std::function<bool(const Plan&)> with_option(std::string_view key) {
    return [key](const Plan& plan) { return takes_option(kind_of(plan), key); };
}

void add_field(FieldForm& form, FieldForm::Field field, const QString& hint) {
    const PlanOption& option = plan_option(QString(field.name).replace('-', '_').toStdString());
    const auto set = [&option](Plan& plan, const std::string& text) { option.set(plan, text, {}); };
    field.tip = field.tip.isEmpty() ? QString::fromStdString(option.help + ".") : field.tip;
    if (option.kind == PlanOption::Kind::flag) {
        form.add_switch(field, option.get, set);
    } else {
        form.add_text(field, hint.isEmpty() ? QString::fromStdString(option.get({})) : hint, option.get, set);
    }
}

void add_workload_options(FieldForm& form, bool (*wanted)(const WorkloadOption&)) {
    const auto shown = [](std::string_view text) { return QString::fromStdString(std::string(text)); };
    for (const WorkloadOption* option : workload_options()) {
        if (wanted(*option) && option != &kinds::accuracy) { // That one stands beside the methods.
            add_field(
                form,
                {shown(option->key).replace('_', '-'), shown(option->label), {}, with_option(option->key)},
                shown(option->hint));
        }
    }
}

void add_workload_fields(FieldForm& form) {
    add_workload_choice(form);
    add_sizes(form);
    add_workload_options(
        form, [](const WorkloadOption& option) { return option.role == WorkloadOption::Role::size; });
}

void add_precision(FieldForm& form) {
    auto* box = new QComboBox;
    auto* list = new QListView;
    box->setView(list);
    for (const Precision precision : all_values<Precision>()) {
        box->addItem(QString::fromStdString(std::string(name_of(precision))));
    }
    QObject::connect(box, &QComboBox::currentIndexChanged, &form, &FieldForm::edit);
    form.add(
        {"precision", "Precision", "f32 means IEEE single precision; tf32 is a precision of its own."}, box,
        [box](const Plan& plan) { box->setCurrentIndex(static_cast<int>(plan.precision)); },
        [box, list](Plan& plan) {
            plan.precision = static_cast<Precision>(box->currentIndex());
            for (const Precision precision : all_values<Precision>()) {
                const bool offered = offers(plan, &WorkloadKind::precisions, precision);
                list->setRowHidden(static_cast<int>(precision), !offered);
                // The keyboard and the wheel skip only what is disabled.
                qobject_cast<QStandardItemModel*>(box->model())
                    ->item(static_cast<int>(precision))
                    ->setEnabled(offered);
            }
        });
}

void add_method_fields(FieldForm& form) {
    const auto has_choice = [](const Plan& plan) {
        return find_method(plan, Method::emulated) != nullptr ? may_ask_for_emulation(plan)
                                                              : with_option("methods")(plan);
    };
    // The default also leaves out the methods that the devices cannot run.
    const auto unlist_usual = [](Plan& plan) {
        if (std::ranges::is_permutation(plan.methods, usual_methods(plan))) {
            plan.methods.clear();
        }
    };
    add_check_boxes(
        form, {"methods", "Methods", {}, has_choice}, method_boxes(),
        [](Plan& plan) { plan.methods.clear(); }, 2, unlist_usual);
    const PlanOption& accuracy = plan_option(kinds::accuracy.key);
    form.add_text(
        {"accuracy", "Accuracy",
         "Trades digits for time: the error that emulation may make in an element, as a fraction of "
         "that element of |A||B|. From 1e-15 to 1e-2.",
         allows_emulation},
        "as native, or such as 1e-8", accuracy.get, [&accuracy](Plan& plan, const std::string& text) {
            accuracy.set(plan, text, {});
            check_emulation(plan);
        });
}

void add_strategy_fields(FieldForm& form) {
    std::vector<CheckBox> boxes;
    for (const Strategy strategy : all_values<Strategy>()) {
        QString tip = strategy == Strategy::dynamic ? "Devices take chunks from a shared queue"
                                                    : "Fixed shares, with transfers and computing overlapped";
        if (const Baseline* baseline = find_baseline(strategy)) {
            tip = QString::fromStdString("A baseline, which shows what you would get without Splitpoint: " +
                                         std::string(baseline->title) + ", on " +
                                         std::string(baseline->needs) + " alone");
        }
        boxes.push_back(enum_box(&Plan::strategies, strategy, tip));
        boxes.back().offered = [strategy](const Plan& plan) {
            return offers(plan, &WorkloadKind::strategies, strategy) &&
                   (strategy != Strategy::cublas_emulated || may_ask_for_emulation(plan));
        };
    }
    add_check_boxes(form, {"strategies", "Strategies"}, boxes, [](Plan& plan) { plan.strategies.clear(); });
    add_method_fields(form);
    add_field(form, {"blocks", "Block sizes", {}, with_option("blocks")}, "such as 128,256,512");
}

} // namespace splitpoint::views
