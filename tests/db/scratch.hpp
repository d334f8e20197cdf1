#pragma once

#include <QFile>
#include <QTemporaryDir>

#include <filesystem>

namespace splitpoint::testing {

/// A temporary folder, for code that takes standard paths.
class Scratch {
public:
    [[nodiscard]] std::filesystem::path path(const char* name = "runs.db") const {
        return folder_.filePath(name).toStdString();
    }

    [[nodiscard]] QByteArray read(const char* name = "runs.db") const {
        QFile file(path(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    [[nodiscard]] bool write(const QByteArray& bytes, const char* name = "runs.db") const {
        QFile file(path(name));
        return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size();
    }

    [[nodiscard]] QStringList names() const {
        return QDir(folder_.path()).entryList(QDir::Files | QDir::Hidden);
    }

private:
    QTemporaryDir folder_;
};

} // namespace splitpoint::testing
