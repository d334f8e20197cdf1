#include "app/window/importing/import_dialog.hpp"

#include "app/window/importing/mapping_form.hpp"
#include "app/window/importing/preview_table.hpp"
#include "app/window/plots/chart_widget.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/types/input_error.hpp"
#include "engine/results/charts/describe.hpp"

#include <QDialogButtonBox>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <QVBoxLayout>

#include <set>

namespace splitpoint::importing {
namespace {

QString counted(std::size_t count, const QString& thing) {
    return QString("%L1 %2%3").arg(count).arg(thing, count == 1 ? "" : "s");
}

QString contents_of(const std::vector<Run>& runs) {
    if (runs.size() == 1 && runs.front().profile) {
        return "a program's profile";
    }
    std::size_t points = 0;
    std::size_t gaps = 0;
    std::size_t failures = 0;
    std::set<Shape> sizes;
    std::set<std::string> series;
    for (const Run& run : runs) {
        for (const Point& point : run.points) {
            ++(is_usable(point) ? points : point.status == PointStatus::skipped ? gaps : failures);
            sizes.insert(point.setting.shape);
            series.insert(point.setting.series);
        }
    }
    QString text = counted(points, "point") + " at " + counted(sizes.size(), "size");
    text += series.size() > 1 ? QString(" in %1 series").arg(series.size()) : "";
    text += gaps > 0 ? ", with " + counted(gaps, "gap") : "";
    text += failures > 0 ? QString(", beside %L1 that failed").arg(failures) : "";
    return text + (runs.size() > 1 ? ", as " + counted(runs.size(), "run") : "");
}

/// In a long table the column that matters most is often out of sight, on the right.
QString value_columns_of(const Preview& preview) {
    QStringList columns;
    for (std::size_t column = 0; column < preview.roles.size(); ++column) {
        const QString heading = QString::fromStdString(in_quotes(preview.headings[column]));
        if (preview.roles[column] == Role::total_time) {
            columns << heading + ", divided by the iterations";
        } else if (preview.roles[column] == Role::time || preview.roles[column] == Role::rate) {
            columns << heading;
        }
    }
    return "The results are taken from " + columns.join("; ") + ".";
}

QString advice_on(Topic topic) {
    switch (topic) {
    case Topic::layout:
        return "Choose the layout above.";
    case Topic::columns:
        return "Say what each column holds in the row “Read as”, or mend the table.";
    case Topic::unit:
        return "Choose the unit above.";
    case Topic::decimal:
        return "Choose the decimal mark above.";
    case Topic::whole:
        return "If these are shares of the work, say above what they are out of. If not, read the column as "
               "series.";
    case Topic::size:
        return "Mark the column of sizes in the row “Read as”. Whatever is the same in every row can be "
               "given above as the size.";
    case Topic::workload:
        return "If you know what was measured, choose the workload above.";
    case Topic::precision:
        return "If you know the precision, choose it above.";
    case Topic::devices:
        return "Name both devices above, with the word CPU in the name of one that is a CPU.";
    case Topic::none:
        break;
    }
    return "Nothing is imported until the whole table reads. Mend it, or change how it is read.";
}

} // namespace

ImportDialog::ImportDialog(Source source, Preview first, QWidget* parent)
    : QDialog(parent), source_(std::move(source)), preview_(std::move(first)),
      form_(new MappingForm(QFileInfo(QString::fromStdString(source_.name)).completeBaseName())),
      table_(new PreviewTable), chart_(new plots::ChartWidget), outcome_(views::heading_label({})),
      remarks_(views::text_label({}, "muted")) {
    setWindowTitle("Import " + QString::fromStdString(printable(source_.name)));
    outcome_->setObjectName("import-outcome");
    remarks_->setObjectName("import-remarks");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    import_button_ = buttons->addButton("&Import", QDialogButtonBox::AcceptRole);
    import_button_->setObjectName("import-accept");
    import_button_->setDefault(true);

    auto* middle = new QSplitter;
    middle->setChildrenCollapsible(false);
    middle->addWidget(table_);
    middle->addWidget(chart_);
    middle->setSizes({550, 500});
    auto* rows = new QVBoxLayout(this);
    rows->setSpacing(10);
    rows->addWidget(form_);
    rows->addWidget(middle, 1);
    rows->addWidget(outcome_);
    QScrollArea* scroller = views::scroller_for(remarks_);
    scroller->setFixedHeight(6 * remarks_->fontMetrics().lineSpacing());
    remarks_->setAlignment(Qt::AlignTop);
    rows->addWidget(scroller);
    rows->addWidget(buttons);
    resize(QSize(1080, 680).boundedTo(screen()->availableSize() - QSize(30, 70)));

    pause_.setSingleShot(true);
    pause_.setInterval(150);
    connect(&pause_, &QTimer::timeout, this, &ImportDialog::read_again);
    connect(form_, &MappingForm::layout_changed, table_, &PreviewTable::forget_choices);
    connect(form_, &MappingForm::changed, &pause_, qOverload<>(&QTimer::start));
    connect(table_, &PreviewTable::choices_changed, &pause_, qOverload<>(&QTimer::start));
    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    present();
}

void ImportDialog::accept() {
    if (pause_.isActive()) {
        read_again();
    }
    if (!preview_.problem) {
        QDialog::accept();
    }
}

void ImportDialog::read_again() {
    pause_.stop();
    try {
        Mapping mapping = form_->mapping();
        mapping.columns = table_->choices();
        preview_ = preview(source_, mapping);
    } catch (const InputError& error) {
        preview_.problem = Problem{error.what(), Topic::size};
        preview_.runs.clear();
    }
    present();
}

void ImportDialog::present() {
    form_->reflect(preview_);
    table_->show_preview(preview_);
    import_button_->setEnabled(!preview_.problem);
    chart_->reset_zoom();
    if (const std::optional<Problem>& problem = preview_.problem) {
        const QString place = problem->line > 0 ? QString("Line %1: ").arg(problem->line) : "";
        outcome_->setText(views::sentence(place + QString::fromStdString(problem->message)));
        views::set_tone(*outcome_, problem->topic == Topic::none ? "bad" : "warning");
        const QString answers = advice_without_flags(QString::fromStdString(problem->advice));
        show_remarks({answers.isEmpty() ? advice_on(problem->topic) : views::sentence(answers)});
        chart_->set_chart({.empty = "The chart appears once the table reads."});
        return;
    }
    outcome_->setText(contents_of(preview_.runs));
    views::set_tone(*outcome_, "");
    QStringList remarks;
    if (preview_.layout == Layout::rows) {
        remarks << value_columns_of(preview_);
    }
    plots::RunList charted;
    for (const Run& run : preview_.runs) {
        charted.push_back(&run);
        for (const Warning& warning : run.warnings) {
            if (warning.code != columns_left_out_code) {
                remarks << QString::fromStdString(warning.message);
            }
        }
    }
    show_remarks(std::move(remarks));
    // Rates of different workloads do not belong on one chart.
    std::erase_if(charted,
                  [&](const Run* run) { return run->plan.workload != preview_.runs[0].plan.workload; });
    chart_->set_chart(plots::describe(charted));
}

void ImportDialog::show_remarks(QStringList remarks) {
    qsizetype place = std::min<qsizetype>(1, remarks.size());
    for (const std::string& line : left_out_lines(preview_)) {
        remarks.insert(place++, QString::fromStdString(line));
    }
    remarks.removeDuplicates();
    remarks_->setText(remarks.join('\n'));
}

} // namespace splitpoint::importing
