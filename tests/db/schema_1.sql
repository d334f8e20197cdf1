-- A database as schema 1 wrote it, holding the run of sample_run.hpp. Never edit it.
PRAGMA application_id = 1399876724;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    uid          TEXT NOT NULL UNIQUE,
    started      TEXT NOT NULL,
    duration_s   REAL NOT NULL,
    status       TEXT NOT NULL,    -- 'running' counts only while a process holds the run's lock
    message      TEXT NOT NULL,
    version      TEXT NOT NULL,
    source       TEXT NOT NULL,

    name         TEXT NOT NULL DEFAULT '',
    tags         TEXT NOT NULL DEFAULT '',
    notes        TEXT NOT NULL DEFAULT '',
    untrusted    TEXT,             -- the reason
    baseline     INTEGER NOT NULL DEFAULT 0,
    deleted      TEXT,             -- when; until it is purged, the run can be restored

    -- Copies of what the other tables hold.
    workload     TEXT NOT NULL,
    precision    TEXT NOT NULL,
    memory       TEXT NOT NULL,
    devices      TEXT NOT NULL,
    device_names TEXT NOT NULL,
    host         TEXT NOT NULL,
    sizes        BLOB NOT NULL,    -- m, n and k of each, as little-endian 64-bit integers
    points       INTEGER NOT NULL DEFAULT 0,
    bad_points   INTEGER NOT NULL DEFAULT 0,
    top_gflops   REAL
);
INSERT INTO runs VALUES(1,'0123456789abcdef0123456789abcdef','2026-01-31T09:30:00Z',12.5,'done','','0.1.0','','Größe 1024',replace('driver 580\nnightly\n','\n',char(10)),replace('Two\nlines','\n',char(10)),NULL,1,NULL,'gemm','f64','pinned',replace('cpu\ncuda:0\n','\n',char(10)),replace('Test CPU\nTest GPU\n','\n',char(10)),'gpubox',X'000400000000000000040000000000000004000000000000',5,1,214.74836479999999028);
CREATE TABLE run_details (
    run      INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    plan     TEXT NOT NULL,
    hardware TEXT,
    warnings TEXT NOT NULL,
    via      TEXT,                 -- the command prefix that started its worker, if that was remote
    folder   TEXT                  -- where the worker lay there
);
INSERT INTO run_details VALUES(1,'{"name":"","goal":"sweep","workload":"gemm","precision":"f64","sizes":[{"m":1024,"n":1024,"k":1024}],"devices":["cpu","cuda:0"],"strategy":["static"],"steps":4,"shares":[],"chunks":[16,64,256,1024],"launch_order":["listed"],"memory":"pinned","device_memory":0,"threads":15,"samples":0,"tolerance":0.02,"budget":10.0,"seed":1,"reuse":false,"transpose_a":false,"transpose_b":false,"alpha":1.0,"beta":0.0,"lda":0,"ldb":0,"ldc":0,"a":"","b":"","output":""}','{"host":"gpubox","system":"Linux 6.1","cpu":{"model":"Test CPU","physical_cores":16,"logical_cores":0,"usable_cores":0,"numa_nodes":0,"caches":[{"name":"L2","bytes":2097152,"count":16}],"instruction_sets":[],"memory_bytes":0},"devices":[{"id":"cpu","name":"Test CPU","memory_bytes":0,"driver":"","library":"","kernel":"SkylakeX","link":"","pci_address":"","compute_units":0,"clock_mhz":0,"shares_cpu_cores":false,"unsupported":{},"peak_gflops":{}},{"id":"cuda:0","name":"Test GPU","memory_bytes":0,"driver":"580.65","library":"","kernel":"","link":"","pci_address":"","compute_units":0,"clock_mhz":0,"shares_cpu_cores":false,"unsupported":{},"peak_gflops":{}}],"unavailable":[],"default_devices":[],"warnings":[]}','[{"code":"noise","message":"Times vary."}]',NULL,NULL);
CREATE TABLE points (
    run             INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    id              INTEGER NOT NULL,
    m               INTEGER NOT NULL,
    n               INTEGER NOT NULL,
    k               INTEGER NOT NULL,
    status          TEXT NOT NULL,
    gflops          REAL,          -- NULL unless the point has a time that may be used
    json            TEXT NOT NULL, -- without its samples and timeline
    samples_s       BLOB NOT NULL, -- little-endian IEEE 754 doubles
    fresh_samples_s BLOB NOT NULL,
    PRIMARY KEY (run, id)
);
INSERT INTO points VALUES(1,0,1024,1024,1024,'ok',53.687091199999997571,'{"id":0,"m":1024,"n":1024,"k":1024,"strategy":"static","shares":[1.0,0.0],"chunks":0,"launch_order":"listed","series":"","status":"ok","message":"","median_s":0.04,"ci_low_s":0.039880000000000006,"ci_high_s":0.040119999999999996,"samples":7,"gflops":53.6870912,"samples_s":[],"fresh_samples_s":[],"error":2.5e-16,"work":[],"tile":0,"labels":[],"timeline":{"total_s":0.0,"spans":[]}}',X'554d10751f80a43fed6987bf266ba43f7b14ae47e17aa43f2f8672a25d85a43fa1db4b1aa375a43f09bfd4cf9b8aa43fc7a2e9ec6470a43f',X'');
INSERT INTO points VALUES(1,1,1024,1024,1024,'ok',107.37418239999999514,'{"id":1,"m":1024,"n":1024,"k":1024,"strategy":"static","shares":[0.5,0.5],"chunks":0,"launch_order":"listed","series":"","status":"ok","message":"","median_s":0.02,"ci_low_s":0.019940000000000003,"ci_high_s":0.020059999999999998,"samples":7,"gflops":107.3741824,"samples_s":[],"fresh_samples_s":[],"error":2.5e-16,"work":[],"tile":0,"labels":[],"timeline":{"total_s":0.0,"spans":[]}}',X'554d10751f80943fed6987bf266b943f7b14ae47e17a943f2f8672a25d85943fa1db4b1aa375943f09bfd4cf9b8a943fc7a2e9ec6470943f',X'');
INSERT INTO points VALUES(1,2,1024,1024,1024,'ok',214.74836479999999028,'{"id":2,"m":1024,"n":1024,"k":1024,"strategy":"static","shares":[0.25,0.75],"chunks":0,"launch_order":"listed","series":"","status":"ok","message":"","median_s":0.01,"ci_low_s":0.009970000000000001,"ci_high_s":0.010029999999999999,"samples":7,"gflops":214.7483648,"samples_s":[],"fresh_samples_s":[],"cold_s":0.3,"error":2.5e-16,"work":[{"share":0.25,"finish_s":0.009,"computes_in":"f64","threads":15,"transfer":"","uploaded_bytes":0,"downloaded_bytes":0,"minimum_bytes":0,"memory_bytes":0,"out_of_core":false},{"share":0.75,"finish_s":0.0,"computes_in":"f64","threads":0,"transfer":"pinned","uploaded_bytes":5000000000,"downloaded_bytes":0,"minimum_bytes":0,"memory_bytes":0,"out_of_core":false,"power_w":310.5}],"tile":0,"labels":[{"code":"pinning-failed","message":"Pageable memory was used."}],"timeline":{"total_s":0.0,"spans":[]}}',X'554d10751f80843fed6987bf266b843f7b14ae47e17a843f2f8672a25d85843fa1db4b1aa375843f09bfd4cf9b8a843fc7a2e9ec6470843f',X'554d10751f80843fed6987bf266b843f7b14ae47e17a843f2f8672a25d85843fa1db4b1aa375843f09bfd4cf9b8a843fc7a2e9ec6470843f');
INSERT INTO points VALUES(1,3,1024,1024,1024,'ok',143.16557653333333632,'{"id":3,"m":1024,"n":1024,"k":1024,"strategy":"static","shares":[0.0,1.0],"chunks":0,"launch_order":"listed","series":"","status":"ok","message":"","median_s":0.015,"ci_low_s":0.014955,"ci_high_s":0.015045,"samples":7,"gflops":143.16557653333334,"samples_s":[],"fresh_samples_s":[],"error":2.5e-16,"work":[],"tile":0,"labels":[],"timeline":{"total_s":0.0,"spans":[]}}',X'ff73982f2fc08e3fe21e4b1fbaa08e3fb81e85eb51b88e3f47c9ab730cc88e3f71c971a774b08e3f8e1ebfb7e9cf8e3f29745e6397a88e3f',X'ff73982f2fc08e3fe21e4b1fbaa08e3fb81e85eb51b88e3f47c9ab730cc88e3f71c971a774b08e3f8e1ebfb7e9cf8e3f29745e6397a88e3f');
INSERT INTO points VALUES(1,4,1024,1024,1024,'failed',NULL,'{"id":4,"m":1024,"n":1024,"k":1024,"strategy":"static","shares":[0.75,0.25],"chunks":0,"launch_order":"listed","series":"","status":"failed","message":"out of memory","samples_s":[],"fresh_samples_s":[],"work":[],"tile":0,"labels":[],"timeline":{"total_s":0.0,"spans":[]}}',X'',X'');
CREATE TABLE timelines (
    run   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    point INTEGER NOT NULL,
    json  TEXT NOT NULL,
    PRIMARY KEY (run, point)
);
INSERT INTO timelines VALUES(1,2,'{"total_s":0.01,"spans":[{"device":0,"activity":"cpu","start_s":0.0,"end_s":0.009,"amount":500000000.0},{"device":1,"activity":"upload","start_s":0.0,"end_s":0.002,"amount":10000000.0},{"device":1,"activity":"compute","start_s":0.002,"end_s":0.006,"amount":800000000.0},{"device":1,"activity":"compute","start_s":0.004,"end_s":0.008,"amount":800000000.0}]}');
CREATE TABLE studies (
    run  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    m    INTEGER NOT NULL,
    n    INTEGER NOT NULL,
    k    INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (run, m, n, k)
);
INSERT INTO studies VALUES(1,1024,1024,1024,'{"m":1024,"n":1024,"k":1024,"model":{"devices":[{"gflops":54.0,"upload_bytes_per_s":0.0,"download_bytes_per_s":0.0,"fixed_s":0.0},{"gflops":150.0,"upload_bytes_per_s":0.0,"download_bytes_per_s":0.0,"fixed_s":0.0}],"curve":[{"share":0.0,"seconds":0.04},{"share":1.0,"seconds":0.015}]}}');
CREATE TABLE probes (
    run    INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    device TEXT NOT NULL,
    name   TEXT NOT NULL,
    status TEXT NOT NULL,
    json   TEXT NOT NULL,
    PRIMARY KEY (run, device, name)
);
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('runs',1);
CREATE INDEX running_runs ON runs (id) WHERE status = 'running';
CREATE INDEX deleted_runs ON runs (deleted) WHERE deleted IS NOT NULL;
CREATE UNIQUE INDEX one_baseline ON runs (baseline) WHERE baseline;
CREATE INDEX point_figures ON points (run, m, n, k, status, gflops);
COMMIT;
