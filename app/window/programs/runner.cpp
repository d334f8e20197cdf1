#include "app/window/programs/runner.hpp"

#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"

#include <QCoreApplication>
#include <QFileInfo>

#include <unistd.h>

#include <csignal>

namespace splitpoint::programs {

Runner::Runner() {
    process_.setProcessChannelMode(QProcess::MergedChannels);
    process_.setStandardInputFile(QProcess::nullDevice());
    // A group of its own, so that Stop reaches what a shell has started.
    process_.setChildProcessModifier([] { setsid(); });
    patience_.setSingleShot(true);
    patience_.setInterval(2000);
    connect(&patience_, &QTimer::timeout, this, [this] { signal_group(SIGKILL); });
    connect(&process_, &QProcess::readyRead, this, [this] { emit printed(decoder_(process_.readAll())); });
    connect(&process_, &QProcess::finished, this, &Runner::finish);
}

Runner::~Runner() {
    process_.disconnect(this);
    signal_group(SIGKILL);
    process_.waitForFinished();
}

void Runner::start(const std::vector<std::string>& command, const QString& folder,
                   const std::optional<exec::Policy>& policy) {
    if (command.empty()) {
        throw InputError("the profile does not say what its command was");
    }
    if (!QFileInfo(folder).isDir()) {
        throw InputError("there is no folder " + in_quotes(folder.toStdString()));
    }
    const exec::SharedBoard& board = board_.emplace(QCoreApplication::applicationDirPath().toStdString());
    if (policy) {
        exec::post_policy(*policy, board->orders);
    }
    QProcessEnvironment environment;
    for (const std::string& entry : board.environment()) {
        const QString text = QString::fromLocal8Bit(entry.c_str());
        environment.insert(text.section('=', 0, 0), text.section('=', 1));
    }
    QStringList words;
    std::ranges::transform(command, std::back_inserter(words), QString::fromStdString);
    process_.setProcessEnvironment(environment);
    process_.setWorkingDirectory(folder);
    clock_.start();
    process_.start(words.front(), words.sliced(1));
    if (!process_.waitForStarted()) {
        board_.reset();
        throw InputError("cannot start " + in_quotes(command.front()) + ": " +
                         process_.errorString().toStdString());
    }
    watch_.emplace(*board, [this](const std::string& news) { emit waiting(QString::fromStdString(news)); });
}

void Runner::stop() {
    if (busy()) {
        signal_group(SIGTERM);
        patience_.start();
    }
}

void Runner::signal_group(int number) const {
    if (const auto leader = static_cast<pid_t>(process_.processId()); leader > 0) {
        kill(-leader, number);
    }
}

void Runner::finish(int code, QProcess::ExitStatus status) {
    const double wall_s = 1e-9 * static_cast<double>(clock_.nsecsElapsed());
    const exec::Ending ending = status == QProcess::CrashExit ? exec::Ending{128 + code, code, wall_s}
                                                              : exec::Ending{code, 0, wall_s};
    patience_.stop();
    watch_.reset();
    if (board_) {
        const exec::Summary summary = exec::summary_of(**board_, ending);
        board_.reset();
        emit ended(summary, ending);
    }
}

} // namespace splitpoint::programs
