#pragma once

#include "engine/results/charts/describe.hpp"

#include <QWidget>

#include <memory>

class QComboBox;
class QLabel;

namespace splitpoint::db {
class Store;
}

namespace splitpoint::hardware {

/// Chooses the run of probes to show, and another to hold it against.
class RunChooser : public QWidget {
    Q_OBJECT

public:
    RunChooser();

    /// Lists the store's runs of probes and reads the chosen ones. The store may be null. `live`, which may
    /// be null too, is being measured and stands for its stored copy. Throws as the store does.
    void refresh(const db::Store* store, const std::shared_ptr<Run>& live);

    /// Takes effect at the next refresh. 0 means the latest that has a table to show.
    void choose(RunId id);

    void offer_baseline(bool offered);

    /// Null if there is none.
    [[nodiscard]] const Run* run() const { return run_.get(); }
    /// The baseline first, if there is one. They last until the next refresh.
    [[nodiscard]] plots::RunList runs() const;

signals:
    /// The user made another choice, which needs a refresh.
    void chosen();

private:
    RunId wanted_ = 0;
    RunId wanted_baseline_ = 0;
    std::vector<RunId> listed_;
    std::shared_ptr<const Run> run_;
    std::shared_ptr<const Run> baseline_;
    QComboBox* run_box_;
    QComboBox* baseline_box_;
    QLabel* against_;
};

} // namespace splitpoint::hardware
