#include "app/machines/batch_dialog.hpp"

#include "app/session/batch.hpp"
#include "app/views/widgets.hpp"
#include "engine/formats/atomic_file.hpp"
#include "engine/plan/command_line.hpp"
#include "engine/types/input_error.hpp"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>

namespace splitpoint::machines {

BatchDialog::BatchDialog(Plan plan, const Remote& remote, QWidget* parent)
    : QDialog(parent), plan_(std::move(plan)), tasks_(new QSpinBox),
      slurm_(new QLineEdit(QString::fromStdString(usual_slurm_options(plan_)))),
      folder_(new QLineEdit(QString::fromStdString(remote.folder))), outcome_(views::text_label()) {
    setWindowTitle("Write a Slurm job array");
    tasks_->setRange(1, std::clamp(static_cast<int>(plan_.sizes.size()), 1, most_batch_tasks));
    tasks_->setValue(tasks_->maximum());
    slurm_->setObjectName("batch-slurm");
    slurm_->setToolTip("Such as --partition=gpu --gres=gpu:1 --cpus-per-task=16 --time=30");
    folder_->setPlaceholderText("Optional if it is ~/splitpoint, or on the PATH");
    folder_->setToolTip("Where the portable archive was unpacked on the cluster");
    outcome_->setObjectName("outcome");
    outcome_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* fields = new QFormLayout;
    fields->addRow("&Tasks", tasks_);
    fields->addRow("sbatch's &options", slurm_);
    fields->addRow("&Folder there", folder_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton("&Write…", QDialogButtonBox::AcceptRole)->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(12);
    layout->addWidget(
        views::text_label("The sizes of the Experiment page's plan are divided among the tasks. Each "
                          "task writes a result file, and those are imported as one run.",
                          "muted"));
    layout->addLayout(fields);
    layout->addWidget(outcome_, 1);
    layout->addWidget(buttons);
    setMinimumWidth(fontMetrics().averageCharWidth() * 80);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        const QString path = views::ask_file_to_save(
            this, "Write the job script", "Job scripts (*.sbatch *.sh);;All files (*)", "sweep.sbatch");
        if (!path.isEmpty()) {
            write(path);
        }
    });
}

void BatchDialog::write(const QString& path) {
    const std::filesystem::path file = path.toStdString();
    const BatchOptions options{.tasks = tasks_->value(),
                               .slurm = slurm_->text().toStdString(),
                               .folder = folder_->text().trimmed().toStdString(),
                               .results = usual_results_folder(file)};
    try {
        formats::write_file(file, batch_script(plan_, options).text);
        say(QString::fromStdString("Wrote " + file.string() + "\nOn the cluster, type: sbatch " +
                                   shell_word(file.filename().string()) +
                                   "\nWhen it has ended, drop the folder " + options.results +
                                   " on this window."),
            "");
    } catch (const InputError& error) {
        say("Nothing was written. " + views::sentence(error.what()), "bad");
    }
}

void BatchDialog::say(const QString& text, const char* tone) {
    outcome_->setText(text);
    views::set_tone(*outcome_, tone);
    resize(width(), std::max(height(), layout()->totalHeightForWidth(width())));
}

} // namespace splitpoint::machines
