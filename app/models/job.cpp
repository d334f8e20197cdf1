#include "app/models/job.hpp"

namespace splitpoint::models {

void Job::start(std::function<void(std::stop_token)> work) {
    Q_ASSERT(!busy());
    thread_ = std::jthread([this, work = std::move(work)](const std::stop_token& token) {
        QString error;
        try {
            work(token);
        } catch (const std::exception& thrown) {
            error = thrown.what();
        }
        post([this, error] {
            thread_.join();
            emit ended(error);
        });
    });
}

void Job::stop() {
    thread_.request_stop();
}

void Job::post(std::function<void()> call) {
    QMetaObject::invokeMethod(this, std::move(call), Qt::QueuedConnection);
}

} // namespace splitpoint::models
