#include "app/services/session/multiply.hpp"

#include "app/services/session/choose_split.hpp"
#include "app/services/session/conversation.hpp"
#include "engine/core/matrices/matrix_file.hpp"
#include "engine/core/matrices/product_shape.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/plan/validate.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/devices.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace splitpoint {
namespace {

void take_result(MultiplyOutcome& product, const Event& event) {
    if (const auto* point = std::get_if<Point>(&event)) {
        product.point = *point;
    } else if (const auto* warning = std::get_if<Warning>(&event)) {
        std::erase_if(product.warnings,
                      [&](const Warning& earlier) { return earlier.code == warning->code; });
        product.warnings.push_back(*warning);
    }
}

} // namespace

std::string method_sentence(const MultiplyOutcome& product) {
    if (!product.point || !allows_emulation(product.plan)) {
        return "";
    }
    const Point& point = *product.point;
    std::string why;
    if (allows_native(product.plan)) {
        why = product.ruled_out ? ", which that run found faster"
                                : ", as timing the devices showed no other method to be faster";
    }
    if (point.setting.method != Method::emulated) {
        return fmt::format("Chose native arithmetic{}.", why);
    }
    return fmt::format("{} emulation{}{}. What ran: {}.", why.empty() ? "Asked for" : "Chose",
                       accuracy_phrase(accuracy_of(product.plan)), why, emulation_account(point));
}

MultiplyOutcome multiply_files(db::Store& store, Plan plan, const SessionOptions& options) {
    plan.goal = Goal::multiply;
    validate(plan);
    const Shape shape = product_shape(plan);
    check_matrix_output(plan.output_file);

    MultiplyOutcome product{.status = RunStatus::stopped, .plan = anchored(std::move(plan))};
    if (!product.plan.shares.empty()) {
        product.split_reason =
            fmt::format("Used the share that was asked for, {}.", format_shares(product.plan.shares[0]));
    } else if (const auto hardware = Conversation({}, options).detected()) {
        require_devices(*hardware, product.plan.devices);
        choose_split(store, *hardware, shape, product);
    } else {
        return product;
    }

    Request request{.plan = product.plan};
    if (product.ruled_out) {
        request.skip = {{.shape = shape, .method = *product.ruled_out}};
    }
    Conversation conversation(request, options);
    const auto started = conversation.started();
    if (!started) {
        return product;
    }
    product.plan = started->plan;
    const Ending ending = conversation.follow([&](const std::vector<Event>& events) {
        for (const Event& event : events) {
            take_result(product, event);
            if (options.on_event) {
                options.on_event(event);
            }
        }
    });
    product.status = ending.status;
    product.message = ending.message;
    if (product.status == RunStatus::done && (!product.point || product.point->status != PointStatus::ok)) {
        product.status = RunStatus::failed;
        product.message = product.point ? product.point->message : "the worker reported no result";
    }
    return product;
}

} // namespace splitpoint
