#pragma once

#include "tests/app/cli/terminal.hpp"

#include <QCoreApplication>
#include <QDir>

namespace splitpoint::testing {

/// The programs once more, in a folder of that name. Modules are links, and `cuda_module` may stand in for
/// CUDA's.
class Installation {
public:
    explicit Installation(const QString& name, const QString& cuda_module = {})
        : home_(parent_.filePath(name)) {
        const QDir bin(QCoreApplication::applicationDirPath());
        home_.mkpath(".");
        if (!cuda_module.isEmpty()) {
            QFile::link(cuda_module, home_.filePath("splitpoint-cuda.so"));
        }
        for (const QString& file : bin.entryList({"*splitpoint[-.]*"})) {
            // These look for the others beside their own file.
            if (file == "splitpoint-cli" || file == "splitpoint-worker" || file == "libsplitpoint.so.1") {
                QFile::copy(bin.filePath(file), home_.filePath(file));
            } else {
                QFile::link(bin.filePath(file), home_.filePath(file));
            }
        }
        QFile::link(bin.filePath("../lib"), parent_.filePath("lib")); // In the portable archive.
    }

    [[nodiscard]] QString command_line() const { return home_.filePath("splitpoint-cli"); }

private:
    QTemporaryDir parent_;
    QDir home_;
};

/// Any program, in the terminal's folder and environment.
inline Reply run_in(const Terminal& terminal, const QString& program, const QString& line) {
    QProcess process;
    process.setWorkingDirectory(terminal.folder.path());
    process.setProcessEnvironment(terminal.environment);
    process.start(program, QProcess::splitCommand(line));
    return Terminal::finish(process);
}

/// Empty if there is none.
inline QString first_accelerator() {
    for (const auto& device : Terminal().type("devices --json").json()["devices"].toArray()) {
        if (QString id = device.toObject().value("id").toString(); id != "cpu") {
            return id;
        }
    }
    return {};
}

} // namespace splitpoint::testing
