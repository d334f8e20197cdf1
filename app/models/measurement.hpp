#pragma once

#include "app/models/job.hpp"
#include "app/session/session.hpp"

#include <QTimer>

#include <deque>
#include <unordered_map>

namespace splitpoint::models {

/// Where runs are stored, and what measures them.
struct Workplace {
    std::filesystem::path database;
    std::vector<std::string> worker = local_worker();
};

/// Measures in the background, and keeps a copy of the growing run for the window's thread.
class Measurement : public QObject {
    Q_OBJECT

public:
    explicit Measurement(QObject* parent = nullptr);

    void start(const Workplace& workplace, const Plan& plan);
    /// While other points are being added, the request waits for its turn.
    void extend(const Workplace& workplace, RunId id, const Extension& extension);
    /// Also drops the waiting requests.
    void stop();

    [[nodiscard]] bool busy() const { return job_.busy(); }
    [[nodiscard]] bool extending() const { return busy() && extending_; }
    /// Null until the worker has accepted the plan.
    [[nodiscard]] const std::shared_ptr<Run>& run() const { return run_; }

signals:
    void busy_changed();
    void started();
    /// One for any number of events, and never so often that redrawing takes most of the thread's time.
    void changed();
    void progressed(const splitpoint::event::Progress& progress);
    /// `problem` says why it failed, was refused or was interrupted. It is empty after Stop.
    void ended(const QString& problem);

private:
    using Work = std::function<void(db::Store&, const SessionOptions&)>;
    void launch(const Workplace& workplace, Work work);
    void adopt(const Run& run);
    void apply(const Event& update);
    void conclude(const Run& stored, RunStatus status, const std::string& message);
    void finish(const QString& error);
    void announce_change();

    std::shared_ptr<Run> run_;
    std::unordered_map<int, std::size_t> positions_; ///< Of the run's points, by id.
    std::deque<std::function<void()>> waiting_;
    QString problem_;
    double fraction_ = 0;
    bool extending_ = false;
    bool stopping_ = false;
    QTimer redraw_;
    Job job_; ///< Last, so that its thread has ended before the other members go.
};

} // namespace splitpoint::models
