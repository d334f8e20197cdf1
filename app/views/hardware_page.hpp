#pragma once

#include "engine/types/hardware.hpp"

#include <QWidget>

class QLabel;
class QPushButton;
class QScrollArea;

namespace splitpoint::views {

/// What was detected: each device, the back ends that are unavailable, the machine and its processor.
class HardwarePage : public QWidget {
    Q_OBJECT

public:
    HardwarePage();

    void show_detecting();
    void show_hardware(const Hardware& hardware);
    void show_failure(const QString& reason);

signals:
    void detect_requested();

private:
    QLabel* summary_;
    QPushButton* copy_;
    QPushButton* detect_;
    QScrollArea* scroller_;
    QString text_;
};

} // namespace splitpoint::views
