"""The store's formats."""

# Entry N takes the store from version N to N + 1. A released entry never changes.
MIGRATIONS = (
    """
    CREATE TABLE consultations (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        job TEXT NOT NULL,
        started REAL NOT NULL,
        workspace BLOB NOT NULL,
        folder BLOB NOT NULL,
        kind TEXT NOT NULL,
        tier TEXT NOT NULL,
        seat TEXT NOT NULL,
        fingerprint TEXT,
        outcome TEXT,
        error TEXT,
        thread_id TEXT,
        state TEXT,
        duration_ms INTEGER NOT NULL DEFAULT 0,
        retries INTEGER NOT NULL DEFAULT 0,
        input INTEGER NOT NULL DEFAULT 0,
        cached_input INTEGER NOT NULL DEFAULT 0,
        output INTEGER NOT NULL DEFAULT 0,
        reasoning INTEGER NOT NULL DEFAULT 0,
        cost_usd REAL
    );
    CREATE INDEX by_workspace ON consultations (workspace);
    CREATE INDEX by_kind ON consultations (kind);
    CREATE INDEX by_workspace_and_kind ON consultations (workspace, kind);
    CREATE INDEX by_thread ON consultations (thread_id);
    CREATE INDEX running ON consultations (job) WHERE outcome IS NULL;
    CREATE TABLE texts (
        id TEXT PRIMARY KEY REFERENCES consultations (id) ON DELETE CASCADE,
        expires REAL,
        question TEXT,
        envelope TEXT NOT NULL
    );
    CREATE INDEX by_expiry ON texts (expires);
    CREATE TABLE totals (
        workspace BLOB NOT NULL,
        kind TEXT NOT NULL,
        tier TEXT NOT NULL,
        consultations INTEGER NOT NULL,
        completed INTEGER NOT NULL,
        retries INTEGER NOT NULL,
        input INTEGER NOT NULL,
        output INTEGER NOT NULL,
        duration_ms INTEGER NOT NULL,
        PRIMARY KEY (workspace, kind, tier)
    );
    CREATE TABLE days (
        day TEXT NOT NULL,
        allowance TEXT NOT NULL,
        runs INTEGER NOT NULL,
        tokens INTEGER NOT NULL,
        PRIMARY KEY (day, allowance)
    );
    """,
    """
    ALTER TABLE consultations ADD COLUMN parent TEXT;
    CREATE INDEX by_parent ON consultations (parent) WHERE parent IS NOT NULL;
    CREATE INDEX by_job ON consultations (job);
    CREATE TABLE turns (
        thread_id TEXT NOT NULL,
        number INTEGER NOT NULL,
        consultation_id TEXT NOT NULL REFERENCES consultations (id) ON DELETE CASCADE,
        model TEXT NOT NULL,
        effort TEXT NOT NULL,
        prompt TEXT NOT NULL,
        served_model TEXT,
        answer TEXT,
        PRIMARY KEY (thread_id, number)
    );
    CREATE INDEX by_consultation ON turns (consultation_id);
    CREATE TRIGGER threads_go_with_texts AFTER DELETE ON texts BEGIN
        DELETE FROM turns
        WHERE thread_id IN (SELECT thread_id FROM turns WHERE consultation_id = old.id);
    END;
    CREATE TABLE findings (
        workspace BLOB NOT NULL,
        branch BLOB NOT NULL,
        id TEXT NOT NULL,
        seen REAL NOT NULL,
        expires REAL,
        facts TEXT NOT NULL,
        finding TEXT,
        is_dismissed INTEGER NOT NULL DEFAULT 0,
        reason TEXT,
        PRIMARY KEY (workspace, branch, id)
    );
    CREATE INDEX findings_by_expiry ON findings (expires);
    """,
)
