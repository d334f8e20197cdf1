-- Where a user's program spent its time. Such a run has no points.
CREATE TABLE profiles (
    run  INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    json TEXT NOT NULL
);
