#include "engine/ops/factor/planner.hpp"

#include "engine/ops/factor/allotment.hpp"
#include "engine/ops/factor/steps.hpp"

namespace splitpoint::ops::factor {
namespace {

std::unique_ptr<Steps> make_steps(const Steps::Tools& tools) {
    switch (tools.factoring.factorization) {
    case Factorization::cholesky:
        return make_cholesky_steps(tools);
    case Factorization::lu:
        return make_lu_steps(tools);
    case Factorization::qr:
        break;
    }
    return make_qr_steps(tools);
}

class FactorPlanner {
public:
    FactorPlanner(const Factoring& factoring, const std::vector<DeviceBudget>& devices,
                  const Allotment& allotment)
        : factoring_(factoring), devices_(devices), allotment_(allotment), owners_(allotment.owners),
          count_(factoring.blocking.count()), panels_(factoring.blocking.panels()), graph_(most_tasks),
          residence_(graph_, allotment.layout, devices, allotment.matrix_slots,
                     Records::of(factoring.factorization, factoring.precision, factoring.blocking)),
          steps_(make_steps({graph_, residence_, devices, factoring})) {}

    void plan(schedule::Schedule& schedule) {
        while (end_ < count_) {
            begin_pass();
            if (factoring_.resident) {
                schedule.before = graph_.take();
            }
            factor(begin_);
            for (int panel = begin_; panel < std::min(end_, panels_); ++panel) {
                step(panel);
            }
        }
        for (int column = 0; steps_->reaches_back() && column < std::min(begin_, panels_); ++column) {
            steps_->reach_back(owners_[column], {column + 1, panels_}, {&column, 1});
            send_home(column);
        }
        solve();
        if (factoring_.resident) {
            schedule.graph = std::exchange(graph_, {});
        }
        for (const int column : residence_.all_columns()) {
            residence_.fetch_record(Residence::host, column, false);
            send_home(column);
        }
        if (factoring_.resident) {
            schedule.after = graph_.take();
            untime_copies(schedule, second_store);
        } else {
            schedule.graph = std::move(graph_);
        }
    }

private:
    /// A device's columns in this pass. Those that have joined have had every panel so far.
    struct OwnColumns {
        std::vector<int> columns;
        std::size_t joined = 0;

        Columns joined_within(int first, int end) const {
            const Columns all(columns.data(), joined);
            return {std::ranges::lower_bound(all, first),
                    std::ranges::lower_bound(all, std::max(first, end))};
        }
    };

    int device_count() const { return static_cast<int>(devices_.size()); }

    void begin_pass() {
        own_.assign(devices_.size(), {});
        for (begin_ = end_; end_ < count_; ++end_) {
            const int owner = owners_[end_];
            std::vector<int>& columns = own_[owner].columns;
            if (!devices_[owner].is_processor) {
                if (std::ssize(columns) == allotment_.matrix_slots[owner].homes) {
                    break;
                }
                residence_.settle(owner, end_, static_cast<int>(columns.size()));
            }
            columns.push_back(end_);
        }
        for (int device = 0; device < device_count(); ++device) {
            // Later passes take all columns at once, so that each old panel is uploaded only once for them.
            const bool arrives = begin_ == 0 && !factoring_.resident && !devices_[device].is_processor;
            join(device, arrives ? 2 : count_, std::min(begin_, panels_));
        }
    }

    /// Uploads more of a device's columns, and lets them catch up with the first `panels` panels.
    void join(int device, std::size_t more, int panels) {
        OwnColumns& own = own_[device];
        const Columns waiting = Columns(own.columns).subspan(own.joined);
        const Columns joining = waiting.first(std::min(more, waiting.size()));
        own.joined += joining.size();
        for (const int column : joining) {
            residence_.fetch(device, {&column, 1}, steps_->tiles_of(column), false);
        }
        if (!joining.empty()) {
            steps_->update(device, {0, panels}, joining, false);
        }
    }

    void factor(int column) {
        if (column < panels_) {
            steps_->factor(column, allotment_.factorers[column], owners_[column]);
        }
    }

    void step(int panel) {
        const int next = panel + 1;
        if (next < end_) {
            steps_->update(owners_[next], {panel, next}, {&next, 1}, true);
            // An accelerator gets its bulk first, in case the panel's library call blocks. The CPU has only
            // one lane, where the panel must not wait behind the bulk.
            update_rest(panel, false);
            factor(next);
            update_rest(panel, true);
        }
        if (steps_->reaches_back() && end_ == count_) {
            finish_rows(panel);
        } else if (!factoring_.resident) {
            residence_.fetch_record(Residence::host, panel, false);
            send_home(panel);
        }
    }

    void update_rest(int panel, bool on_processor) {
        for (int device = 0; device < device_count(); ++device) {
            if (devices_[device].is_processor != on_processor) {
                continue;
            }
            if (const Columns rest = own_[device].joined_within(panel + 2, end_); !rest.empty()) {
                steps_->update(device, {panel, panel + 1}, rest, false);
            }
            // A wide matrix has columns left after its last panel.
            join(device, panel + 1 < panels_ ? factoring_.arrivals : count_, panel + 1);
        }
    }

    /// Later swaps change a column of L to the end, but never a row above them. So LU goes down in rows,
    /// which can begin once no column needs the old panels in their old order.
    void finish_rows(int panel) {
        if (!std::ranges::all_of(own_,
                                 [](const OwnColumns& own) { return own.joined == own.columns.size(); })) {
            return;
        }
        for (; finished_rows_ <= panel; ++finished_rows_) {
            const Range row{finished_rows_, finished_rows_ + 1};
            for (int device = 0; device < device_count(); ++device) {
                if (const Columns left = own_[device].joined_within(begin_, finished_rows_); !left.empty()) {
                    steps_->reach_back(device, row, left);
                }
            }
            if (!factoring_.resident) {
                residence_.fetch_record(Residence::host, finished_rows_, false);
                residence_.fetch(Residence::host, residence_.all_columns().subspan(begin_), row, false);
            }
        }
    }

    void solve() {
        for (const auto& [device, layout, slot_count] : allotment_.right_sides) {
            Sweep sweep(graph_, devices_, device, layout, slot_count, 1);
            sweep.run([&](int /*column*/) { return factoring_.blocking.from(0); },
                      [&, on = device](Columns group) { steps_->solve(on, sweep.residence(), group); });
        }
    }

    void send_home(int column) {
        residence_.fetch(Residence::host, {&column, 1}, steps_->tiles_of(column), false);
    }

    const Factoring& factoring_;
    const std::vector<DeviceBudget>& devices_;
    const Allotment& allotment_;
    const std::vector<int>& owners_;
    int count_;
    int panels_;
    schedule::Graph graph_;
    Residence residence_;
    std::unique_ptr<Steps> steps_;
    int begin_ = 0; ///< The columns of this pass.
    int end_ = 0;
    std::vector<OwnColumns> own_;
    int finished_rows_ = 0;
};

} // namespace

schedule::Schedule plan_factorization(const Factoring& factoring, const std::vector<DeviceBudget>& devices) {
    schedule::Schedule schedule{.precision = factoring.precision, .resident = factoring.resident};
    const Allotment allotment = allot(factoring, devices, schedule);
    FactorPlanner(factoring, devices, allotment).plan(schedule);
    return schedule;
}

} // namespace splitpoint::ops::factor
