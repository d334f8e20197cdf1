#include "app/services/session/choose_split.hpp"
#include "app/services/session/evidence.hpp"
#include "tests/app/services/session/scripted_worker.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace splitpoint;
using namespace splitpoint::testing;

class SessionTest : public QObject, ScriptedWorker {
    Q_OBJECT

    Run stored_sweep(double best_share = 0.5) {
        const Study study{cube, Model{.curve = {{0, 2}, {1, 2}}}};
        return run_plan(*store_, small_plan(),
                        worker({start(), point_at(0, 0, 2), point_at(1, best_share, 1), point_at(2, 1, 2),
                                study, event::Finished{}}));
    }

private slots:
    void init() { clear(); }

    void points_are_committed_before_they_are_shown() {
        SessionOptions options =
            worker({start(), point_at(0, 0, 3), point_at(0, 0, 2), Warning{"noise", "x"}, event::Finished{}},
                   "", "echo 'OpenBLAS says hello'");
        RunId id = 0;
        std::vector<std::size_t> stored_when_shown;
        options.on_started = [&](const Run& run) { id = run.id; };
        options.on_event = [&](const Event&) {
            stored_when_shown.push_back(db::Store(path("runs.db")).load(id).points.size());
        };
        const Run run = run_plan(*store_, small_plan(), options);
        QCOMPARE(run.status, RunStatus::done);
        QVERIFY(stored_when_shown == std::vector<std::size_t>(3, 1));
        QVERIFY(run.points == std::vector{point_at(0, 0, 2)});
        QVERIFY(run.hardware == machine());
        QCOMPARE(run.warnings.size(), 1U);
        QVERIFY(last_request().plan == small_plan());
        QVERIFY(worker_is_gone());
    }

    void probes_are_stored_as_a_run() {
        const Plan plan{.goal = Goal::probe, .devices = {"cpu"}};
        const auto peak = [](const char* device, double value) {
            return ProbeResult{.device = device, .name = "f64", .value = value};
        };
        const Run run = run_plan(*store_, plan,
                                 worker({event::Started{"1.0", machine(), plan}, peak("cpu", 1),
                                         peak("cpu", 2), peak("cuda:0", 3)}));
        QVERIFY(run.probes == std::vector{peak("cpu", 2)});
        QVERIFY(run.message.ends_with("a probe has a device that the plan lacks"));
    }

    void timelines_are_stored_even_when_they_are_not_returned() {
        Point traced = point_at(0, 0, 1);
        traced.timeline.spans.emplace_back();
        SessionOptions options = worker({start(), traced, event::Finished{}});
        QVERIFY(run_plan(*store_, small_plan(), options).points == std::vector{traced});
        options.return_timelines = false;
        const Run run = run_plan(*store_, small_plan(), options);
        QVERIFY(run.points == std::vector{point_at(0, 0, 1)});
        QVERIFY(store_->load(run.id).points == std::vector{traced});
    }

    void a_dying_worker_interrupts_the_run_data() {
        QTest::addColumn<QString>("then");
        QTest::addColumn<QString>("cause");
        QTest::newRow("signal") << "echo 'driver fault' >&2; kill -TERM $$"
                                << "signal 15 (Terminated): driver fault";
        QTest::newRow("exit in mid-line") << "printf '{\"protocol\":1,'; exit 3"
                                          << "exit status 3";
        QTest::newRow("its child keeps the pipe") << "sleep 600 & kill -KILL $$"
                                                  << "signal 9";
        QTest::newRow("nonsense") << "echo '{nonsense'; sleep 600"
                                  << "damaged line";
        QTest::newRow("endless line") << "head -c 40000000 /dev/zero; sleep 600"
                                      << "longer than 32 MiB";
        QTest::newRow("second start") << "cat events; sleep 600"
                                      << "out of turn";
        QTest::newRow("third device")
            << R"(echo '{"protocol":1,"event":"point","id":1,"work":[{},{},{}]}'; sleep 600)"
            << "that the plan lacks";
        QTest::newRow("other size") << R"(echo '{"protocol":1,"event":"study","m":9,"n":9,"k":9}'; sleep 600)"
                                    << "a size that the plan lacks";
        QTest::newRow("no time") << R"(echo '{"protocol":1,"event":"point","m":64,"n":64,"k":64}'; sleep 600)"
                                 << "has no time";
        QTest::newRow("endless warnings")
            << R"(seq 2000 | sed 's/.*/{"protocol":1,"event":"warning","code":"&"}/'; sleep 600)"
            << "too many kinds";
    }

    void a_dying_worker_interrupts_the_run() {
        QFETCH(QString, then);
        QFETCH(QString, cause);
        const Run run =
            run_plan(*store_, small_plan(), worker({start(), point_at(0, 0, 1)}, then.toStdString()));
        QCOMPARE(run.status, RunStatus::interrupted);
        QVERIFY2(QString::fromStdString(run.message).contains(cause), run.message.c_str());
        QCOMPARE(run.points.size(), 1U);
        QTRY_VERIFY(worker_is_gone());
    }

    void stop_ends_even_a_worker_that_does_not_listen() {
        std::stop_source stop;
        SessionOptions options = worker({start(), point_at(0, 0, 1)}, "trap '' TERM HUP; sleep 600");
        options.stop = stop.get_token();
        options.on_event = [&](const Event&) { stop.request_stop(); };
        const Run run = run_plan(*store_, small_plan(), options);
        QCOMPARE(run.status, RunStatus::stopped);
        QCOMPARE(run.points.size(), 1U);
        QTRY_VERIFY(worker_is_gone());

        options.worker = {"sleep", "600"};
        QCOMPARE(run_plan(*store_, small_plan(), options).id, 0);
    }

    void nothing_is_stored_until_the_worker_agrees() {
        VERIFY_REFUSED(run_plan(*store_, small_plan(), worker({event::Refused{"too large"}})), "too large");
        VERIFY_REFUSED(run_plan(*store_, {}, worker({start()})), "no sizes");
        QVERIFY(worker_error({.worker = {path("absent")}}).contains("cannot start"));
        QVERIFY(
            worker_error(worker({}, "echo 'no libblas' >&2; exit 127")).contains("status 127: no libblas"));
        QVERIFY(worker_error(worker({}, R"(echo '{"protocol":9}')")).contains("speaks protocol 9"));
        QVERIFY(store_->list().empty());
    }

    void a_long_request_neither_blocks_nor_raises_sigpipe() {
        Plan plan = small_plan();
        for (std::int64_t size = 1; plan.sizes.size() < 10'000; ++size) {
            plan.sizes.push_back({size, 1'000'000, 1'000'000});
        }
        QCOMPARE(run_plan(*store_, plan, worker({start(), event::Finished{"lost"}})).status,
                 RunStatus::failed);
        QVERIFY(last_request().plan == plan);
        QVERIFY_THROWS_EXCEPTION(WorkerError, run_plan(*store_, plan, {.worker = {"true"}}));
    }

    void new_points_join_a_run() {
        const Run before = stored_sweep();
        const Extension extension{.shares = shares_between(0.5, 1, 1)};
        const Extended after =
            extend_run(*store_, before.id, extension,
                       worker({start(), point_at(3, 0.75, 1), Study{cube}, event::Finished{}}));
        const Request request = last_request();
        QCOMPARE(request.first_point_id, 3);
        QVERIFY(request.plan.value_or(Plan{}).shares.back() == Shares{0.75});
        QCOMPARE(after.run.status, RunStatus::done);
        QCOMPARE(after.run.points.size(), 4U);
        QVERIFY(after.run.studies == before.studies);
    }

    void a_refinement_that_breaks_off_adds_only_whole_sizes_and_faults() {
        constexpr Shape small{32, 32, 32};
        event::Started started = start();
        started.plan.sizes = {small, cube};
        const Run before =
            run_plan(*store_, started.plan, worker({started, point_at(0, 0, 2), event::Finished{}}));
        const Point whole = point_at(1, 0.75, 1, 6, small);
        const Point wrong{.id = 3, .setting = point_at(3, 0.8, 1).setting, .status = PointStatus::wrong};
        const Extended after = extend_run(*store_, before.id, {.shares = {{0.75}, {0.8}}},
                                          worker({started, whole, point_at(2, 0.75, 0.1, 1), wrong}));
        QCOMPARE(after.status, RunStatus::interrupted);
        QCOMPARE(after.run.status, RunStatus::done);
        QVERIFY(after.run.points == (std::vector{before.points[0], whole, wrong}));
    }

    void a_run_outlives_its_database() {
        SessionOptions options = worker({start(), point_at(0, 0, 3), point_at(1, 1, 2)}, "sleep 600");
        options.on_started = [&](const Run&) { std::filesystem::remove(path("runs.db")); };
        const Run run = run_plan(*store_, small_plan(), options);
        QCOMPARE(run.status, RunStatus::failed);
        QVERIFY2(run.message.ends_with("it was deleted, moved or replaced while in use"),
                 run.message.c_str());
        QVERIFY(run.points.at(0) == point_at(0, 0, 3));
    }

    void new_points_are_sampled_beside_the_leaders_and_end_an_outdated_doubt() {
        Run run = run_plan(*store_, small_plan(),
                           worker({start(), point_at(0, 0, 4), point_at(1, 0.5, 1), point_at(2, 1, 2),
                                   point_at(3, 0.25, 3), Warning{"noise", "then"}, event::Finished{}}));
        run = extend_run(*store_, run.id, {.shares = {{0.75}}},
                         worker({start(), point_at(4, 0.75, 1), event::Finished{}}))
                  .run;
        QVERIFY(last_request().plan.value_or(Plan{}).shares ==
                (std::vector<Shares>{{0.5, 0.5}, {0, 1}, {0.75}}));
        QVERIFY(last_request().skip.empty());
        QVERIFY(last_request().points_only == true);
        QCOMPARE(std::ranges::count(run.warnings, "noise", &Warning::code), 0);
    }

    void points_from_other_conditions_do_not() {
        Run run = stored_sweep();
        const Extension extension{.shares = {{0.75}}};
        VERIFY_REFUSED(extend_run(*store_, run.id, extension, worker({start(machine("590"))})),
                       "driver was 580 and is now 590");
        VERIFY_REFUSED(extend_run(*store_, run.id, {{{8, 8, 8}}, {{0.5}}}, worker({})), "has no size 8");
        QVERIFY(store_->load(run.id) == run);
        QVERIFY(extend_run(*store_, run.id, extension, worker({start(), point_at(0, 0.75, 9)})).run.points ==
                run.points);
        const db::Recording recording = store_->reopen(run.id);
        VERIFY_REFUSED(extend_run(*store_, run.id, extension, worker({})), "still running");
        run.uid = "other";
        run.source = "theirs.json";
        VERIFY_REFUSED(extend_run(*store_, store_->insert(run).id, extension, worker({})), "was imported");
    }

    void a_product_takes_the_latest_trusted_split_on_this_hardware() {
        const auto chosen = [&](const Hardware& hardware, const Shape& shape) {
            MultiplyOutcome product;
            choose_split(*store_, hardware, shape, product);
            return product;
        };
        const RunId older = stored_sweep(0.25).id;
        const RunId newer = stored_sweep(0.75).id;
        QVERIFY(chosen(machine(), cube).split_from == newer);
        store_->annotate(newer, {.untrusted = "faulty"});
        const MultiplyOutcome product = chosen(machine(), {100, 50, 64});
        QVERIFY(product.split_from == older);
        QVERIFY(product.plan.shares == (std::vector<Shares>{{0.75, 0.25}}));
        QCOMPARE(product.split_reason,
                 "Used the stored best split of run 1 at size 64: cpu 75%, cuda:0 25%.");
        QVERIFY(chosen(machine("590"), cube).plan.devices == std::vector<std::string>{"cpu"});
        QVERIFY(chosen(machine(), {4096, 4096, 4096}).plan.devices == std::vector<std::string>{"cuda:0"});
    }

    void a_product_takes_the_devices_that_were_fastest() {
        Hardware hardware = machine();
        hardware.devices.push_back({.id = "cuda:1"});
        const auto store = [&](const char* gpu, double seconds) {
            return store_
                ->insert({.status = RunStatus::done,
                          .plan = {.sizes = {cube}, .devices = {"cpu", gpu}},
                          .hardware = hardware,
                          .points = {point_at(0, 0, 9), point_at(1, 1, seconds)}})
                .id;
        };
        const auto source = [&](const std::vector<std::string>& devices) {
            MultiplyOutcome product{.plan = {.devices = devices}};
            choose_split(*store_, hardware, cube, product);
            return product.split_from;
        };
        const RunId fast = store("cuda:1", 1);
        const RunId slow = store("cuda:0", 2);
        QVERIFY(source({}) == fast);
        QVERIFY(source({"cpu", "cuda:0"}) == slow);
        store("cuda:1", 3); // The card's latest run speaks for it.
        QVERIFY(source({}) == slow);
    }

    void settling_samples_only_the_leaders_of_unclear_sizes() {
        Run run = stored_sweep();
        VERIFY_REFUSED(extend_run(*store_, run.id, {}), "no unclear answer");
        run.uid = "unclear";
        run.points = {point_at(0, 0, 3, 1), point_at(1, 0.25, 2.5, 1), point_at(2, 0.5, 2.1, 1),
                      point_at(3, 1, 2, 1)};
        for (Point& point : run.points) {
            const double median_s = point.samples_s.at(0);
            point.timing = Timing{median_s, Interval{0.8 * median_s, 1.2 * median_s}, 7, 1};
        }
        VERIFY_REFUSED(extend_run(*store_, store_->insert(run).id, {}, worker({event::Refused{"enough"}})),
                       "enough");
        const Plan asked = last_request().plan.value_or(Plan());
        QVERIFY(asked.shares == (std::vector<Shares>{{0.5, 0.5}, {0, 1}}));
        QVERIFY(asked.samples == 0 && asked.budget_s > run.plan.budget_s && last_request().skip.empty());
    }

    void a_ranking_takes_a_disturbed_run_only_for_want_of_another() {
        Run run = stored_sweep();
        const RunId quiet = run.id;
        run.uid = "disturbed";
        run.warnings = {{"disturbed", "Others took the CPU."}};
        const RunId disturbed = store_->insert(run).id;
        const auto ranked = [&] {
            const std::vector<Run> runs = runs_to_rank(*store_, run.plan);
            return runs.size() == 1 ? runs.front().id : 0;
        };
        QCOMPARE(ranked(), quiet);
        store_->remove({quiet});
        QCOMPARE(ranked(), disturbed);
    }

    void a_product_passes_over_unfinished_and_capped_runs() {
        const Run whole = stored_sweep();
        run_plan(*store_, small_plan(), worker({start(), point_at(0, 0, 2), point_at(1, 0.5, 3)}));
        Run capped = whole;
        capped.uid = "other";
        capped.plan.device_memory_bytes = 1 << 20;
        store_->insert(capped);
        MultiplyOutcome product;
        choose_split(*store_, machine(), cube, product);
        QVERIFY(product.split_from == whole.id);
    }

    void a_product_believes_the_runs_that_a_policy_does() {
        const auto source = [&] {
            MultiplyOutcome product;
            choose_split(*store_, machine(), cube, product);
            return product.split_from;
        };
        Run run = stored_sweep();
        store_->annotate(run.id, {.untrusted = "faulty"});
        run.uid = "capped";
        run.plan.device_memory_bytes = 1 << 20;
        const RunId capped = store_->insert(run).id;
        QVERIFY(source() == capped);
        run.uid = "wrong";
        run.plan.device_memory_bytes = 0;
        run.points[2].status = PointStatus::wrong;
        store_->insert(run);
        QVERIFY(source() == capped);
    }

    void two_accelerators_are_refined_without_the_cpus_methods() {
        Hardware hardware = machine();
        hardware.devices.push_back({.id = "cuda:1"});
        const Run run{.status = RunStatus::done,
                      .plan = {.workload = "lu", .sizes = {{64, 0, 0}}, .devices = {"cuda:0", "cuda:1"}},
                      .hardware = hardware};
        VERIFY_REFUSED(extend_run(*store_, store_->insert(run).id, {.shares = {{0.5}}},
                                  worker({event::Refused{"enough"}})),
                       "enough");
        QCOMPARE(last_request().plan.value_or(Plan{}).methods.size(), 1U);
    }
};

SPLITPOINT_SUITE(SessionTest)
#include "session_test.moc"
