#include "app/window/programs/steps.hpp"

#include "app/services/exec/tuning.hpp"
#include "app/window/models/table_model.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/text/format.hpp"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>
#include <QStyle>

namespace splitpoint::programs {
namespace {

QComboBox* narrow_combo(const char* name, const QString& spoken_name) {
    QComboBox* box = views::named_combo(name, spoken_name);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    return box;
}

QFormLayout* add_section(QVBoxLayout& column, const QString& heading) {
    column.addSpacing(column.isEmpty() ? 0 : 8);
    column.addWidget(views::heading_label(heading));
    auto* form = new QFormLayout;
    column.addLayout(form);
    return form;
}

} // namespace

Steps::Steps()
    : command_(new QLineEdit), folder_(new QLineEdit(QDir::currentPath())),
      stored_(narrow_combo("program-stored", "Stored profiles")),
      device_(narrow_combo("program-device", "Device")), limit_(new QSpinBox), form_(new QWidget),
      activity_(new QWidget), status_(views::text_label()), progress_(new QProgressBar) {
    command_->setObjectName("program-command");
    command_->setPlaceholderText("python script.py");
    command_->setToolTip("As you would type it into a shell");
    folder_->setObjectName("program-folder");
    stored_->setPlaceholderText("None is open");
    limit_->setObjectName("program-limit");
    limit_->setRange(1, 86'400);
    limit_->setValue(static_cast<int>(exec::usual_tuning_s));
    limit_->setSuffix(" s");

    auto* column = new QVBoxLayout(form_);
    column->setContentsMargins(12, 8, 8, 8);
    QFormLayout* form = add_section(*column, "1. Profile a program");
    form->setRowWrapPolicy(QFormLayout::WrapAllRows); // Commands and folders are long.
    form->addRow("Command", command_);
    form->addRow("Folder", views::with_browse_button(folder_, [this] {
                     return QFileDialog::getExistingDirectory(this, "Run the program in", folder());
                 }));
    add_step(*column, Step::profile, "program-profile", "Profile");
    form = new QFormLayout;
    form->addRow("Or open", stored_);
    column->addLayout(form);
    form = add_section(*column, "2. Measure what it needs");
    form->addRow("Device", device_);
    form->addRow("For at most", limit_);
    add_step(*column, Step::tune, "program-tune", "Tune");
    add_section(*column, "3. See what it gains");
    add_step(*column, Step::rerun, "program-rerun", "Run again under exec");
    column->addStretch();

    auto* stop = new QPushButton("Stop");
    stop->setObjectName("program-stop");
    status_->setObjectName("program-status");
    progress_->setObjectName("progress");
    progress_->setTextVisible(false);
    auto* footer = new QVBoxLayout(activity_);
    footer->setContentsMargins(12, 0, 8, 10);
    footer->addWidget(status_);
    footer->addWidget(progress_);
    footer->addWidget(stop);
    auto* whole = new QVBoxLayout(this);
    whole->setContentsMargins({});
    whole->addWidget(views::scroller_for(form_), 1);
    whole->addWidget(activity_);
    activity_->hide();
    setFixedWidth(44 * fontMetrics().averageCharWidth());

    connect(stop, &QPushButton::clicked, this, &Steps::stop_requested);
    connect(command_, &QLineEdit::returnPressed, buttons_.front(), &QPushButton::click);
    connect(stored_, &QComboBox::activated, this,
            [this] { emit profile_chosen(stored_->currentData().toLongLong()); });
    connect(device_, &QComboBox::currentIndexChanged, this, &Steps::devices_changed);
}

void Steps::add_step(QVBoxLayout& column, Step step, const QString& name, const QString& text) {
    QPushButton* button = buttons_.at(static_cast<std::size_t>(step)) = new QPushButton(text);
    QLabel* hint = hints_.at(static_cast<std::size_t>(step)) = views::text_label({}, "muted");
    button->setObjectName(name);
    button->setMinimumHeight(fontMetrics().height() + 14);
    hint->setObjectName(name + "-hint");
    column.addWidget(button);
    column.addWidget(hint);
    connect(button, &QPushButton::clicked, this, [this, step] { emit step_requested(step); });
}

QString Steps::command() const {
    return command_->text().trimmed();
}

QString Steps::folder() const {
    const QString text = folder_->text();
    return QDir(text == "~" || text.startsWith("~/") ? QDir::homePath() + text.sliced(1) : text)
        .absolutePath();
}

void Steps::set_program(const QString& command, const QString& folder) {
    command_->setText(command);
    command_->setCursorPosition(0);
    folder_->setText(folder);
}

void Steps::set_profiles(const std::vector<db::RunSummary>& profiles, RunId shown) {
    stored_->clear();
    for (const db::RunSummary& run : profiles) {
        stored_->addItem(QString("Run %1: ").arg(run.id) +
                             models::cut_short(printable(run.annotation.name), 40),
                         qlonglong{run.id});
    }
    stored_->setPlaceholderText(profiles.empty() ? "No profile is stored" : "A stored profile");
    stored_->setCurrentIndex(stored_->findData(qlonglong{shown}));
    stored_->setEnabled(!profiles.empty());
}

void Steps::set_hardware(const Hardware& hardware) {
    const QSignalBlocker quiet(device_);
    device_->clear();
    device_->addItem(std::ranges::any_of(hardware.devices, is_gpu) ? "The default GPU" : "No GPU");
    for (const DeviceInfo& device : hardware.devices) {
        if (!is_cpu(device.id)) {
            const std::string what = is_gpu(device) ? device.name : "the CPU's own cores";
            device_->addItem(models::cut_short(device.id + ", " + what, 40),
                             QString::fromStdString(device.id));
        }
    }
}

std::vector<std::string> Steps::devices() const {
    const std::string id = device_->currentData().toString().toStdString();
    return id.empty() ? std::vector<std::string>() : std::vector<std::string>{cpu_id, id};
}

double Steps::tuning_s() const {
    return limit_->value();
}

void Steps::set_offers(const std::array<Offer, 3>& offers, Step next) {
    for (std::size_t step = 0; step < offers.size(); ++step) {
        QPushButton* button = buttons_[step];
        button->setEnabled(offers[step].possible);
        button->setProperty("primary", static_cast<Step>(step) == next);
        style()->unpolish(button);
        style()->polish(button);
        hints_[step]->setText(offers[step].text);
    }
}

void Steps::set_activity(const QString& text, std::optional<double> fraction) {
    form_->setEnabled(text.isEmpty());
    activity_->setVisible(!text.isEmpty());
    status_->setText(text);
    progress_->setRange(0, fraction ? 1000 : 0);
    progress_->setValue(static_cast<int>(1000 * fraction.value_or(0)));
}

} // namespace splitpoint::programs
