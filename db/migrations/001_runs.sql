-- A row for each run, kept narrow because lists read all of them.
-- Times are UTC, as 2026-01-31T09:30:00Z. A list of words has each word followed by a newline.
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
CREATE INDEX running_runs ON runs (id) WHERE status = 'running';
CREATE INDEX deleted_runs ON runs (deleted) WHERE deleted IS NOT NULL;
CREATE UNIQUE INDEX one_baseline ON runs (baseline) WHERE baseline;

-- JSON in this table and those below is the worker protocol's.
CREATE TABLE run_details (
    run      INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    plan     TEXT NOT NULL,
    hardware TEXT,
    warnings TEXT NOT NULL,
    via      TEXT,                 -- the command prefix that started its worker, if that was remote
    folder   TEXT                  -- where the worker lay there
);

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
CREATE INDEX point_figures ON points (run, m, n, k, status, gflops);

CREATE TABLE timelines (
    run   INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    point INTEGER NOT NULL,
    json  TEXT NOT NULL,
    PRIMARY KEY (run, point)
);

CREATE TABLE studies (
    run  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    m    INTEGER NOT NULL,
    n    INTEGER NOT NULL,
    k    INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (run, m, n, k)
);

CREATE TABLE probes (
    run    INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    device TEXT NOT NULL,
    name   TEXT NOT NULL,
    status TEXT NOT NULL,
    json   TEXT NOT NULL,
    PRIMARY KEY (run, device, name)
);
