#pragma once

#include "app/services/exec/calibration_watch.hpp"
#include "app/services/exec/shared_board.hpp"
#include "app/services/exec/summary.hpp"

#include <QElapsedTimer>
#include <QProcess>
#include <QStringDecoder>
#include <QTimer>

namespace splitpoint::programs {

/// Runs a user's program with the preloaded library, one at a time. Destroying it ends the program.
class Runner : public QObject {
    Q_OBJECT

public:
    Runner();
    ~Runner() override;

    /// With a policy it runs under exec. Throws if it cannot be started.
    void start(const std::vector<std::string>& command, const QString& folder,
               const std::optional<exec::Policy>& policy);
    /// Asks the program and its children to end, and soon makes them.
    void stop();
    [[nodiscard]] bool busy() const { return board_.has_value(); }

signals:
    /// Standard output and standard error.
    void printed(const QString& text);
    void waiting(const QString& news);
    void ended(const splitpoint::exec::Summary& summary, const splitpoint::exec::Ending& ending);

private:
    void signal_group(int number) const;
    void finish(int code, QProcess::ExitStatus status);

    std::optional<exec::SharedBoard> board_;
    std::optional<exec::CalibrationWatch> watch_;
    QProcess process_;
    QStringDecoder decoder_{QStringDecoder::System};
    QElapsedTimer clock_;
    QTimer patience_;
};

} // namespace splitpoint::programs
