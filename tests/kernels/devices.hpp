#pragma once

#include "kernels/loader/backends.hpp"

#include <QTest>

namespace splitpoint::testing {

/// Makes a suite run on every device: a row of global data for each, and one for each unusable back end.
inline void add_device_rows(kernels::Backends& backends) {
    qputenv("POCL_DEVICES", "pthread pthread");
    QTest::addColumn<QString>("device_id");
    QTest::addColumn<QString>("unavailable");
    for (const std::string& name : backends.names()) {
        try {
            for (const kernels::DeviceInfo& device : backends.devices(name)) {
                QTest::newRow(device.id.c_str()) << QString::fromStdString(device.id) << QString();
            }
        } catch (const kernels::DeviceError& error) {
            QTest::newRow(name.c_str()) << QString::fromStdString(name) << QString(error.what());
        }
    }
}

/// Opens the current row's device into `device`, or skips the test with the reason.
inline void open_row_device(kernels::Backends& backends, kernels::Device& device) {
    QFETCH_GLOBAL(QString, device_id);
    QFETCH_GLOBAL(QString, unavailable);
    if (!unavailable.isEmpty()) {
        QVERIFY2(device_id != "cpu", qPrintable(unavailable));
        QSKIP(qPrintable(unavailable));
    }
    device = backends.open(device_id.toStdString());
}

} // namespace splitpoint::testing
