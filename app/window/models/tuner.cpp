#include "app/window/models/tuner.hpp"

#include "db/store.hpp"

namespace splitpoint::models {

Tuner::Tuner() {
    connect(&background_, &Background::ended, this, [this](const QString& error) {
        emit ended(error.isEmpty() ? QString::fromStdString(tuning_.sentence) : "Tuning failed: " + error,
                   !error.isEmpty() || tuning_.ran_out_of_time || !tuning_.trouble.empty());
    });
}

void Tuner::start(const Workplace& workplace, const exec::TuningOrder& order) {
    background_.start([this, workplace, order](std::stop_token stop) {
        const auto show = [this](const std::string& activity, std::optional<double> fraction) {
            background_.post(
                [=, this] { emit progressed("Tuning: " + QString::fromStdString(activity), fraction); });
        };
        SessionOptions options = workplace.options(std::move(stop));
        options.on_waiting = [&](const std::string& news) { show(news, std::nullopt); };
        options.on_event = [&](const Event& update) {
            if (const auto* progress = std::get_if<event::Progress>(&update)) {
                show(progress->activity, progress->fraction);
            }
        };
        db::Store store(workplace.database);
        background_.post([this, tuning = exec::tune(store, order, options)] { tuning_ = tuning; });
    });
}

} // namespace splitpoint::models
