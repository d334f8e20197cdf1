#include "tests/support/suite.hpp"

#include <QFileInfo>
#include <QTemporaryDir>

#include <map>

namespace splitpoint::testing {
namespace {

std::map<QString, SuiteFactory>& suites() {
    static std::map<QString, SuiteFactory> registered;
    return registered;
}

} // namespace

bool register_suite(const char* file, SuiteFactory factory) noexcept {
    return suites().emplace(QFileInfo(file).baseName().chopped(qstrlen("_test")), factory).second;
}

int run_suites(QStringList arguments) {
    const QTemporaryDir home;
    qputenv("XDG_DATA_HOME", home.filePath("data").toUtf8());
    qputenv("XDG_CONFIG_HOME", home.filePath("config").toUtf8());
    qunsetenv("SPLITPOINT_DB");

    const QString wanted = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : "";
    if (!wanted.isEmpty() && !suites().contains(wanted)) {
        qCritical("There is no suite named %s", qPrintable(wanted));
        return 2;
    }
    int failures = 0;
    for (const auto& [name, make] : suites()) {
        if (wanted.isEmpty() || name == wanted) {
            failures += QTest::qExec(make().get(), arguments);
        }
    }
    return failures == 0 ? 0 : 1;
}

} // namespace splitpoint::testing
