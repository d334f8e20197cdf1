#include "app/services/session/resume.hpp"
#include "tests/app/services/session/scripted_worker.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;
using namespace splitpoint::testing;

class ResumeTest : public QObject, ScriptedWorker {
    Q_OBJECT

    static constexpr Shape first{32, 32, 32};

    Plan plan_;

    /// Its first size is complete, and its second has these points.
    Run broken_run(const std::vector<Point>& points) {
        std::vector<Event> events{event::Started{"1.0", machine(), plan_}, point_at(0, 0, 5, 6, first),
                                  point_at(1, 0.5, 6, 6, first), point_at(2, 1, 5, 6, first)};
        events.insert(events.end(), points.begin(), points.end());
        return run_plan(*store_, plan_, worker(events));
    }

    Extended resume(std::vector<Event> events, const Hardware& hardware = machine()) {
        Plan rest = plan_;
        rest.sizes = {cube};
        events.insert(events.begin(), event::Started{"1.0", hardware, rest});
        return resume_run(*store_, 1, worker(events));
    }

private slots:
    void init() {
        clear();
        plan_ = small_plan();
        plan_.sizes = {first, cube};
    }

    void the_size_that_was_under_way_is_measured_again_in_place() {
        const Run before = broken_run({point_at(3, 0, 9, 4), point_at(4, 0.5, 9, 8)});
        const Extended after =
            resume({point_at(5, 0, 2), point_at(6, 0.5, 1), point_at(7, 1, 2), event::Finished{}});
        QVERIFY(last_request().plan.value_or(Plan{}).sizes == std::vector{cube});
        QVERIFY(last_request().skip.empty());
        QCOMPARE(after.run.status, RunStatus::done);
        QCOMPARE(after.run.message, "");
        QVERIFY(after.run.points == (std::vector{before.points[0], before.points[1], before.points[2],
                                                 point_at(3, 0, 2), point_at(4, 0.5, 1), point_at(7, 1, 2)}));
        QVERIFY(after.run.warnings.empty());
        VERIFY_REFUSED(resume({}), "is done");
    }

    void a_second_break_loses_no_samples() {
        const Run before = broken_run({point_at(3, 0, 9, 4)});
        const Extended after = resume({point_at(4, 0, 2, 1)});
        QCOMPARE(after.run.status, RunStatus::interrupted);
        QVERIFY(after.run.points == before.points);
    }

    void points_with_all_their_samples_and_wrong_ones_stay() {
        plan_.samples = 6;
        const Point wrong{.id = 4, .setting = point_at(4, 0.5, 1).setting, .status = PointStatus::wrong};
        Run expected = broken_run({point_at(3, 0, 9), wrong, point_at(5, 1, 9, 5)});
        const Extended after = resume({point_at(6, 1, 2), event::Finished{}});
        QVERIFY(last_request().skip == (std::vector{expected.points[3].setting, wrong.setting}));
        expected.points[5] = point_at(5, 1, 2);
        QVERIFY(after.run.points == expected.points);
        QCOMPARE(after.run.warnings.at(0).code, "resumed");
    }

    void a_winner_that_was_not_confirmed_is_measured_again_with_its_rival() {
        plan_.samples = 6;
        const Run before = broken_run({point_at(3, 0, 9), point_at(4, 0.5, 1), point_at(5, 1, 2)});
        resume({});
        QVERIFY(last_request().skip == std::vector{before.points[3].setting});
    }

    void a_share_that_the_new_search_passes_by_does_not_count() {
        plan_.goal = Goal::find;
        broken_run({point_at(3, 0.3, 0.1, 1)});
        const Extended after = resume({point_at(4, 0.5, 1), event::Finished{}});
        QCOMPARE(after.run.points.at(3).status, PointStatus::skipped);
        QCOMPARE(after.run.points.at(4).status, PointStatus::ok);
    }

    void a_refined_share_does_not_complete_a_size() {
        broken_run({point_at(3, 0.25, 1, 20)});
        QCOMPARE(resume({point_at(4, 0, 2), event::Finished{}}).run.points.size(), 5U);
    }

    void a_run_that_lacks_nothing_needs_no_worker() {
        broken_run({point_at(3, 0, 1, 7), point_at(4, 0.5, 2, 7), point_at(5, 1, 3, 7)});
        QCOMPARE(resume_run(*store_, 1, {.worker = {"false"}}).run.status, RunStatus::done);
    }

    void reuse_that_was_still_to_come_is_measured() {
        plan_.samples = 6;
        plan_.reuse = true;
        broken_run({point_at(3, 0, 1), point_at(4, 0.5, 2), point_at(5, 1, 3)});
        const Extended after = resume({Study{.shape = cube, .reuse = Reuse{}}, event::Finished{}});
        QVERIFY(last_request().skip.empty());
        QVERIFY(after.run.studies.at(0).reuse);
    }

    void so_is_time_against_error() {
        plan_.samples = 6;
        plan_.methods = {Method::emulated};
        plan_.sizes = {cube};
        std::vector<Event> events{event::Started{"1.0", machine(), plan_}};
        for (Point point : {point_at(0, 0, 1), point_at(1, 0.5, 2), point_at(2, 1, 3)}) {
            point.setting.method = Method::emulated;
            events.emplace_back(point);
        }
        run_plan(*store_, plan_, worker(events));
        const Extended after = resume({Study{.shape = cube, .tradeoff = Tradeoff{}}, event::Finished{}});
        QVERIFY(last_request().skip.empty() && !last_request().points_only);
        QVERIFY(after.run.studies.at(0).tradeoff);
    }

    void another_node_of_the_same_kind_is_noted() {
        broken_run({point_at(3, 0, 9)});
        Hardware other = machine();
        other.host = "box2";
        const Run run = resume({point_at(4, 0, 2), event::Finished{}}, other).run;
        QCOMPARE(run.status, RunStatus::done);
        QCOMPARE(run.warnings.at(0).code, "several-hosts");
    }

    void changed_hardware_and_imported_runs_are_refused() {
        Run run = broken_run({point_at(3, 0, 9)});
        VERIFY_REFUSED(resume({point_at(4, 0, 2)}, machine("590")), "driver was 580 and is now 590");
        QVERIFY(store_->load(run.id) == run);
        run.uid = "other";
        run.source = "theirs.json";
        VERIFY_REFUSED(resume_run(*store_, store_->insert(run).id, worker({})), "was imported");
    }
};

SPLITPOINT_SUITE(ResumeTest)
#include "resume_test.moc"
