#pragma once

#include "app/services/exec/forecast.hpp"
#include "app/services/exec/summary.hpp"

#include <QWidget>

class QComboBox;
class QLabel;
class QPlainTextEdit;
class QTabBar;

namespace splitpoint::plots {
class ChartWidget;
}

namespace splitpoint::views {
class TableView;
}

namespace splitpoint::programs {

/// All that is known of one program.
struct Findings {
    std::optional<Profile> profile;
    std::optional<exec::ProgramOutlook> outlook;
    std::optional<exec::Summary> after; ///< Of running it under exec.
    std::string tuning;                 ///< What the last tuning measured.
};

/// The right of the page: the answer, the chart, the tables and what the program printed.
class ProfileView : public QWidget {
    Q_OBJECT

public:
    enum class Tab { routines, shapes, cards, output };

    ProfileView();

    void set_findings(Findings findings);
    void show_tab(Tab tab);
    void clear_output();
    void add_output(const QString& text);

private:
    QWidget* make_answer();
    QWidget* make_tables();
    void list_subjects();
    /// The one that is chosen; null while there is none.
    [[nodiscard]] const exec::ProgramForecast* forecast() const;
    void show_answer(const Profile& profile);
    void present();

    Findings findings_;
    std::optional<QString> chosen_card_; ///< By the user; empty for this machine.
    QLabel* headline_;
    QLabel* outcome_;
    QLabel* prediction_;
    QLabel* notes_;
    QComboBox* subject_;
    QWidget* subject_row_;
    plots::ChartWidget* chart_;
    QTabBar* tabs_;
    views::TableView* routines_;
    views::TableView* shapes_;
    views::TableView* cards_;
    QPlainTextEdit* output_;
};

} // namespace splitpoint::programs
