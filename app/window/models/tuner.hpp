#pragma once

#include "app/services/exec/tuning.hpp"
#include "app/window/models/measurement.hpp"

namespace splitpoint::models {

/// Tunes in the background. Destroying it stops that, and keeps the runs so far.
class Tuner : public QObject {
    Q_OBJECT

public:
    Tuner();

    void start(const Workplace& workplace, const exec::TuningOrder& order);
    void stop() { background_.stop(); }
    [[nodiscard]] bool busy() const { return background_.busy(); }

signals:
    /// There is no fraction while it waits for its turn.
    void progressed(const QString& activity, std::optional<double> fraction);
    void ended(const QString& outcome, bool is_trouble);

private:
    exec::Tuning tuning_;
    Background background_; ///< Last, so that its thread has ended before the other members go.
};

} // namespace splitpoint::models
