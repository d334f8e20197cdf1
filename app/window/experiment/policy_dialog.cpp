#include "app/window/experiment/policy_dialog.hpp"

#include "app/services/exec/derive.hpp"
#include "app/services/session/examples.hpp"
#include "app/window/widgets/table_view.hpp"
#include "app/window/widgets/widgets.hpp"
#include "db/store.hpp"
#include "engine/core/files/atomic_file.hpp"
#include "engine/core/plan/command_line.hpp"
#include "engine/core/plan/emulation.hpp"
#include "engine/core/types/input_error.hpp"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QHeaderView>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QStandardPaths>
#include <QVBoxLayout>

#include <set>

namespace splitpoint::views {
namespace {

TableView* rule_table() {
    auto* table = new TableView("rules", {});
    table->setAccessibleName("Rules");
    table->setAlternatingRowColors(true);
    table->setSelectionMode(QAbstractItemView::NoSelection);
    return table;
}

/// A build folder or an unpacked archive is not on the PATH.
std::string local_cli() {
    const QString name = "splitpoint-cli";
    const bool is_on_path = !QStandardPaths::findExecutable(name).isEmpty();
    return shell_word((is_on_path ? name : QApplication::applicationDirPath() + "/" + name).toStdString());
}

} // namespace

PolicyDialog::PolicyDialog(models::Workplace workplace, const std::optional<Hardware>& hardware,
                           QWidget* parent)
    : QDialog(parent), workplace_(std::move(workplace)), hardware_(hardware), verdict_(text_label()),
      rules_(rule_table()), command_(text_label()), outcome_(text_label()), progress_(new QProgressBar) {
    setWindowTitle("Use in your programs");
    verdict_->setObjectName("policy");
    command_->setObjectName("command");
    command_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    command_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    outcome_->setObjectName("outcome");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    progress_->setObjectName("progress");
    progress_->setTextVisible(false);
    progress_->hide();
    tune_ = buttons->addButton("&Tune", QDialogButtonBox::ActionRole);
    tune_->setObjectName("tune");
    tune_->setToolTip(
        "Times everyday calls on the CPU and on the GPU for a minute, the unmeasured ones first.");
    tune_->setVisible(hardware_ && exec::tuning_accelerator(*hardware_, {}));
    export_ = buttons->addButton("&Export the policy…", QDialogButtonBox::ActionRole);
    export_->setObjectName("export");
    copy_ = buttons->addButton("Copy the co&mmand", QDialogButtonBox::ActionRole);
    copy_->setObjectName("copy");

    auto* layout = new QVBoxLayout(this);
    layout->setSpacing(12);
    layout->addWidget(
        text_label("An unmodified program, such as a NumPy script, can have its large calls of BLAS "
                   "and LAPACK run on the GPU, as your trusted runs advise. That advice is "
                   "called the policy: a rule for each measured workload and size.",
                   "muted"));
    if (QWidget* choice = emulation_choice()) {
        layout->addWidget(choice, 0, Qt::AlignLeft);
    }
    layout->addWidget(verdict_);
    layout->addWidget(rules_, 1);
    QFrame* frame = card();
    (new QVBoxLayout(frame))->addWidget(command_);
    layout->addWidget(frame);
    layout->addWidget(outcome_);
    layout->addWidget(progress_);
    layout->addStretch();
    layout->addWidget(buttons);
    setMinimumWidth(fontMetrics().averageCharWidth() * 120);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(export_, &QPushButton::clicked, this, [this] {
        if (const QString path = ask_file_to_save(this, "Export the policy",
                                                  "Policies (*.json);;All files (*)", "policy.json");
            !path.isEmpty()) {
            export_to(path);
        }
    });
    connect(copy_, &QPushButton::clicked, this, [this] {
        QApplication::clipboard()->setText(command_->text());
        say("Copied. Put your own program after the two dashes.", "muted");
    });
    connect(tune_, &QPushButton::clicked, this, &PolicyDialog::start_or_stop_tuning);
    connect(&tuner_, &models::Tuner::progressed, this,
            [this](const QString& activity, std::optional<double> fraction) {
                progress_->setRange(0, fraction ? 1000 : 0);
                progress_->setValue(static_cast<int>(1000 * fraction.value_or(0)));
                say(activity, "muted");
            });
    connect(&tuner_, &models::Tuner::ended, this, [this](const QString& outcome, bool is_trouble) {
        tune_->setText("&Tune");
        progress_->hide();
        show_policy();
        say(outcome, is_trouble ? "warning" : "");
    });
    show_policy();
}

void PolicyDialog::forbid_tuning() {
    tune_->setEnabled(false);
    if (!tune_->isHidden()) {
        say("Tuning has to wait until the measurement that is under way has ended.", "muted");
    }
}

void PolicyDialog::start_or_stop_tuning() {
    if (tuner_.busy()) {
        tuner_.stop();
        return;
    }
    tuner_.start(workplace_, {hardware_.value_or(Hardware())});
    tune_->setText("S&top");
    progress_->setRange(0, 0);
    progress_->show();
    say("Tuning", "muted");
}

QWidget* PolicyDialog::emulation_choice() {
    std::set<double> accuracies;
    try {
        for (const db::RunSummary& run :
             db::Store(workplace_.database).list({.trusted = true, .precision = Precision::f64})) {
            if (run.emulation && !is_example(run.uid)) {
                accuracies.insert(*run.emulation);
            }
        }
    } catch (const std::exception&) {
        // Deriving the policy meets the same fault, and shows it.
    }
    if (accuracies.empty()) {
        return nullptr;
    }
    auto* box = new QComboBox;
    box->setObjectName("emulation");
    box->setAccessibleName("Emulation");
    box->setToolTip("Whether accelerators may emulate f64 at the sizes where your runs found that faster.");
    box->addItem("Native arithmetic only");
    for (const double accuracy : accuracies) {
        box->addItem(
            QString::fromStdString("Emulate f64" + accuracy_phrase(accuracy) + " where it is faster"),
            accuracy);
    }
    connect(box, &QComboBox::currentIndexChanged, this, [this, box](int index) {
        emulation_ = index == 0 ? std::nullopt : std::optional(box->currentData().toDouble());
        outcome_->clear();
        show_policy();
    });
    return box;
}

void PolicyDialog::show_policy() {
    verdict_->setText(derive());
    set_tone(*verdict_, policy_.rules.empty() ? "warning" : "");
    rules_->set_table(exec::rules_table(policy_));
    rules_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    rules_->horizontalHeader()->setSectionResizeMode(3, QHeaderView::Stretch);
    rules_->setVisible(!policy_.rules.empty());
    rules_->setMinimumHeight(fontMetrics().height() * 12);
    export_->setEnabled(!policy_.rules.empty());
    QPushButton* next = policy_.rules.empty() && !tune_->isHidden() ? tune_ : copy_;
    next->setDefault(true);
    next->setFocus();
    if (is_remote() && policy_.rules.empty()) {
        show_command("--write-sizes sizes.txt");
    } else if (is_remote()) {
        command_->setText("Export the policy first: the other machine does not have these runs.");
        copy_->setEnabled(false);
    } else {
        show_command("--db " + shell_word(absolute(workplace_.database).string()) +
                     exec::emulation_flags(emulation_));
    }
}

QString PolicyDialog::derive() {
    policy_ = {};
    if (!hardware_) {
        return "There is no policy until the devices have been detected.";
    }
    try {
        policy_ = exec::derive_policy(db::Store(workplace_.database), *hardware_, {}, emulation_);
        return QString::fromStdString(exec::policy_sentences(policy_));
    } catch (const exec::NoRuns& lack) {
        return "No trusted run on this hardware sets the CPU against the GPU yet. " +
               (lack.left_out().empty() ? QString()
                                        : sentence(QString::fromStdString(lack.left_out())) + " ") +
               "Press Tune to measure everyday calls, which takes a minute.";
    } catch (const std::exception& error) {
        return "There is no policy, so the command only times a program's calls. " + sentence(error.what());
    }
}

void PolicyDialog::export_to(const QString& path) {
    const std::filesystem::path file = path.toStdString();
    try {
        if (std::error_code absent; equivalent(file, workplace_.database, absent)) {
            throw InputError("that file is the database of runs");
        }
        formats::write_file(file, exec::policy_text(policy_));
    } catch (const std::exception& error) {
        say("Nothing was written. " + sentence(error.what()), "bad");
        return;
    }
    show_command("--policy " + shell_word((is_remote() ? file.filename() : absolute(file)).string()));
    say("Wrote " + path + (is_remote() ? "\nCopy it to the other machine, and type the command there." : ""),
        "");
}

void PolicyDialog::show_command(const std::string& options) {
    command_->setText(QString::fromStdString((is_remote() ? "splitpoint-cli" : local_cli()) + " exec " +
                                             options + " -- python script.py"));
    copy_->setEnabled(true);
}

void PolicyDialog::say(const QString& text, const char* tone) {
    outcome_->setText(text);
    set_tone(*outcome_, tone);
    resize(width(), std::max(height(), layout()->totalMinimumHeightForWidth(width())));
}

} // namespace splitpoint::views
