#pragma once

#include <QCoreApplication>
#include <QProcess>

#include <stdexcept>

namespace splitpoint::bench {

/// This program again, in a fresh process.
class Child {
public:
    explicit Child(const QStringList& arguments) {
        process_.setProcessChannelMode(QProcess::ForwardedErrorChannel);
        process_.start(QCoreApplication::applicationFilePath(), arguments);
    }
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;
    ~Child() { process_.waitForFinished(); }

    QByteArray next_line() {
        while (!process_.canReadLine()) {
            if (!process_.waitForReadyRead(300'000)) {
                throw std::runtime_error("a trial's process gave no answer");
            }
        }
        return process_.readLine().trimmed();
    }

private:
    QProcess process_;
};

} // namespace splitpoint::bench
