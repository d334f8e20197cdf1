#include "app/window/experiment/answer_panel.hpp"

#include "app/services/session/examples.hpp"
#include "app/window/models/table_model.hpp"
#include "app/window/widgets/widgets.hpp"
#include "engine/core/text/format.hpp"
#include "engine/core/text/names.hpp"
#include "engine/core/text/text.hpp"
#include "engine/results/analysis/doubts.hpp"
#include "engine/results/analysis/tradeoff.hpp"

#include <QAction>
#include <QHeaderView>
#include <QLabel>
#include <QToolButton>
#include <QTreeView>
#include <QVBoxLayout>

#include <utility>

namespace splitpoint::views {
namespace {

constexpr int side_margin = 12;

tables::Table answers_table(const std::vector<analysis::Verdict>& verdicts) {
    tables::Table table{.columns = {tables::numbers("size"), {"answer"}}};
    for (const analysis::Verdict& verdict : verdicts) {
        table.add({format_shape(verdict.shape), verdict.sentence}).tip =
            verdict.sentence + ". " + verdict.detail;
    }
    return table;
}

/// The brief one leaves out when the run was made and how long it took.
QString state_text(const Run& run, bool brief) {
    QStringList parts{QString("run %1").arg(run.id)};
    if (!run.source.empty()) {
        parts << (is_example(run.uid) ? "an example, from another machine" : "imported");
    } else if (run.remote && run.hardware) {
        parts << "on " + QString::fromStdString(printable(run.hardware->host)).left(40);
    }
    parts << (brief ? QString() : local_time(run.started));
    if (run.status != RunStatus::done) {
        parts << QString::fromStdString(std::string(name_of(run.status)));
    } else if (run.duration_s > 0 && !brief) {
        parts << "done in " + QString::fromStdString(format_duration(run.duration_s));
    }
    if (run.annotation.untrusted) {
        parts << "untrusted";
    }
    if (analysis::was_disturbed(run)) {
        parts << "disturbed";
    }
    parts.removeAll(QString());
    return parts.join("  ·  ");
}

QString detail_text(const Run& run, const QString& text) {
    return run.message.empty() ? text : sentence(QString::fromStdString(run.message)) + " " + text;
}

QString detail_text(const Run& run, const analysis::Verdict& verdict) {
    return detail_text(run,
                       (run.status == RunStatus::running ? "Still measuring, so this may change. " : "") +
                           QString::fromStdString(
                               joined({verdict.detail, analysis::tradeoff_text(run, verdict.shape)}, " ")));
}

} // namespace

AnswerPanel::AnswerPanel()
    : resume_action(new QAction("Res&ume", this)), settle_action(new QAction("Take more samples", this)),
      name_(heading_label({})), state_(text_label({}, "muted")), model_(new models::TableModel(this)),
      list_(new QTreeView), detail_(text_label({}, "muted")), more_(new QToolButton) {
    name_->setObjectName("answer-name");
    name_->setWordWrap(false);
    name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    detail_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    state_->setWordWrap(false);
    state_->setObjectName("run-state");
    detail_->setObjectName("answer-detail");
    detail_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    detail_->setAlignment(Qt::AlignTop);
    list_->setObjectName("answers");
    list_->setAccessibleName("The answer for each size");
    model_->set_table(answers_table({}));
    list_->setModel(model_);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    QFont large = font();
    large.setPointSizeF(QFontInfo(large).pointSizeF() * 1.15);
    list_->setFont(large);

    resume_action->setToolTip("Measure what this run still lacks, on the machine that it began on");
    settle_action->setToolTip(
        "Sample the leading points of each unclear size again, for up to a minute each");
    more_->setObjectName("more");
    more_->setCheckable(true);
    connect(more_, &QToolButton::toggled, this, &AnswerPanel::fit);

    auto* top = new QHBoxLayout;
    top->setSpacing(8);
    top->addWidget(name_, 1);
    top->addWidget(state_);
    for (const auto& [action, name] : {std::pair{resume_action, "resume"}, {settle_action, "settle"}}) {
        auto* button = new QToolButton;
        button->setObjectName(name);
        button->setDefaultAction(action);
        connect(action, &QAction::visibleChanged, button, [this, button] {
            button->setVisible(button->defaultAction()->isVisible());
            fit_heading();
        });
        top->addWidget(button);
    }
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(detail_, 1);
    bottom->addWidget(more_, 0, Qt::AlignTop);
    QFrame* frame = card();
    auto* column = new QVBoxLayout(frame);
    column->setContentsMargins(side_margin, 5, side_margin, 3);
    column->setSpacing(2);
    column->addLayout(top);
    column->addWidget(list_);
    column->addLayout(bottom);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(frame);
    connect(list_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& rows) {
                if (!showing_ && !rows.isEmpty()) {
                    emit size_chosen(rows.front().top());
                }
            });
}

void AnswerPanel::show_run(const Run& run, const std::vector<analysis::Verdict>& verdicts,
                           std::optional<Shape> chosen) {
    const std::string& name = run.annotation.name.empty() ? run.source : run.annotation.name;
    whole_name_ = name.empty() ? "The answer" : QString::fromStdString(printable(name));
    whole_state_ = state_text(run, false);
    brief_state_ = state_text(run, true);
    const bool sound = run.status == RunStatus::done || run.status == RunStatus::running;
    set_tone(*state_,
             sound && !run.annotation.untrusted && !analysis::was_disturbed(run) ? "muted" : "warning");

    showing_ = true;
    model_->set_table(answers_table(verdicts));
    const auto verdict = std::ranges::find(verdicts, chosen, &analysis::Verdict::shape);
    QString detail = detail_text(run, run.status == RunStatus::running
                                          ? "The answer appears with the first points."
                                          : "This run ended before it had measured anything.");
    if (verdict != verdicts.end()) {
        list_->setCurrentIndex(model_->index(static_cast<int>(verdict - verdicts.begin()), 0));
        detail = detail_text(run, *verdict);
    }
    showing_ = false;
    if (std::exchange(run_id_, run.id) != run.id || run.status != RunStatus::running) {
        longest_detail_ = detail;
    }
    for (const analysis::Verdict& each : verdicts) {
        if (const QString text = detail_text(run, each); text.size() > longest_detail_.size()) {
            longest_detail_ = text;
        }
    }
    whole_detail_ = detail;
    detail_->setToolTip(models::plain_tip(detail));
    sizes_ = static_cast<int>(
        std::max(verdicts.size(), run.status == RunStatus::running ? run.plan.sizes.size() : 0));
    fit();
}

void AnswerPanel::set_compact(bool compact) {
    if (std::exchange(compact_, compact) != compact) {
        fit();
    }
}

void AnswerPanel::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    fit();
}

void AnswerPanel::fit_heading() {
    constexpr int gap = 8;
    int room = width() - 2 * (side_margin + 1) - gap;
    for (const QToolButton* button : findChildren<QToolButton*>()) {
        room -= button->defaultAction() != nullptr && button->defaultAction()->isVisible()
                    ? button->sizeHint().width() + gap
                    : 0;
    }
    const auto room_beside = [&](const QString& state) {
        return room - state_->fontMetrics().horizontalAdvance(state);
    };
    const QFontMetrics metrics = name_->fontMetrics();
    const bool fits = metrics.horizontalAdvance(whole_name_) <= room_beside(whole_state_);
    state_->setText(fits ? whole_state_ : brief_state_);
    name_->setText(fits ? whole_name_
                        : metrics.elidedText(whole_name_, Qt::ElideRight, room_beside(brief_state_)));
    for (QLabel* label : {name_, state_}) {
        label->setToolTip(fits ? QString() : models::plain_tip(whole_name_ + "\n" + whole_state_));
    }
}

void AnswerPanel::fit() {
    fit_heading();
    const bool is_open = more_->isChecked();
    more_->setText(is_open ? "Less" : "More");
    const QFontMetrics metrics = detail_->fontMetrics();
    // The label is not laid out yet.
    const int text_width = width() - 2 * (side_margin + 1) - more_->sizeHint().width() - side_margin;
    const auto height_of = [&](const QString& text) {
        return metrics.boundingRect(0, 0, text_width, 0, Qt::TextWordWrap, text).height();
    };
    const int line = height_of("1");
    const int needed = height_of(longest_detail_);
    const int usual = compact_ ? line : std::clamp(needed, 2 * line, 4 * line);
    const int usual_rows = compact_ ? 3 : 4;
    more_->setVisible(is_open || height_of(whole_detail_) > usual || sizes_ > usual_rows);
    more_->setFixedHeight(line);
    detail_->setFixedHeight(is_open ? std::max(needed, usual) : usual);
    detail_->setText(compact_ && !is_open ? metrics.elidedText(whole_detail_, Qt::ElideRight, text_width)
                                          : whole_detail_);
    list_->setFixedHeight(std::clamp(sizes_, 1, is_open ? 2 * usual_rows : usual_rows) *
                          std::max(list_->sizeHintForRow(0), list_->fontMetrics().height() + 2));
    list_->scrollTo(list_->currentIndex());
}

} // namespace splitpoint::views
