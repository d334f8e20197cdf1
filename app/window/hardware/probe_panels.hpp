#pragma once

#include "engine/results/charts/describe.hpp"

#include <QWidget>

#include <array>

class QComboBox;
class QLabel;
class QTabBar;

namespace splitpoint::views {
class TableView;
}

namespace splitpoint::plots {
class ChartWidget;
}

/// Runs of probes on show, for the Hardware and the Runs page. Each panel's runs must stay alive until it is
/// given others.
namespace splitpoint::hardware {

/// The devices side by side.
class MetricPanel : public QWidget {
public:
    MetricPanel();
    void show_runs(const plots::RunList& runs);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    /// Where they would be cut off, the sentences are left to the tips of the figures' names.
    void fit_sentences();

    QLabel* remarks_;
    views::TableView* table_;
};

class CurvePanel : public QWidget {
public:
    CurvePanel();
    void show_runs(const plots::RunList& runs);
    void show_sustained();

private:
    void draw(bool keep_zoom);

    plots::RunList runs_;
    std::vector<std::string> uids_;
    bool has_fitting_page_ = false;
    QTabBar* pages_;
    QComboBox* device_;
    QLabel* meaning_;
    std::array<plots::ChartWidget*, 3> charts_{};
};

/// Both panels, with runs of its own.
class ProbeView : public QWidget {
public:
    explicit ProbeView(QWidget* parent);

    /// The first is the baseline.
    void set_runs(std::vector<Run> runs);

private:
    std::vector<Run> runs_;
    MetricPanel* metrics_;
    CurvePanel* curves_;
};

} // namespace splitpoint::hardware
