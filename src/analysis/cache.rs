//! Analysed positions on disk, keyed by engine, plan and position. See `docs/formats.md`.
//!
//! Each position is its own SQLite transaction, so a killed run loses only those in flight, and
//! several runs can share the file.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use serde::{Serialize, de::DeserializeOwned};

use super::AnalysisError;
use crate::engine::Identity;

const FILE: &str = "analysis.sqlite";
const VERSION: i64 = 1;
const PATIENCE: Duration = Duration::from_secs(60);
const SCHEMA: &str = "
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS programs (stamp TEXT PRIMARY KEY, identity TEXT NOT NULL, digest TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS judges (id INTEGER PRIMARY KEY, description TEXT NOT NULL UNIQUE);
    CREATE TABLE IF NOT EXISTS positions (
        judge INTEGER NOT NULL, position TEXT NOT NULL, lines BLOB NOT NULL, PRIMARY KEY (judge, position));
    PRAGMA user_version = 1;
    COMMIT;";

type Fallible<T> = Result<T, Box<dyn Error>>;

pub(super) struct Cache {
    path: PathBuf,
    connection: Mutex<Connection>,
}

impl Cache {
    /// Opens the cache in `folder` or, without one, a cache that lasts for this run.
    pub fn open(folder: Option<&Path>) -> Result<Cache, AnalysisError> {
        let path = folder.map_or_else(|| ":memory:".into(), |folder| folder.join(FILE));
        let connect = || -> Fallible<Connection> {
            folder.map_or(Ok(()), std::fs::create_dir_all)?;
            let connection = Connection::open(&path)?;
            connection.busy_timeout(PATIENCE)?;
            let version: i64 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
            if version > VERSION {
                return Err(format!(
                    "it has format version {version}, from a newer Touchstone; this one reads up to {VERSION}"
                )
                .into());
            }
            if version == 0 {
                use_write_ahead_log(&connection)?;
                connection.execute_batch(SCHEMA)?;
            }
            connection.pragma_update(None, "synchronous", "NORMAL")?;
            Ok(connection)
        };
        match connect() {
            Ok(connection) => Ok(Cache { path, connection: Mutex::new(connection) }),
            Err(error) => Err(AnalysisError::Cache(path, error.to_string())),
        }
    }

    fn with<T>(&self, action: impl FnOnce(&Connection) -> Fallible<T>) -> Result<T, AnalysisError> {
        let connection = self.connection.lock().unwrap_or_else(PoisonError::into_inner);
        action(&connection).map_err(|error| AnalysisError::Cache(self.path.clone(), error.to_string()))
    }

    /// The identity that the program with this stamp reported when it last ran, and the digest of its file.
    pub fn program(&self, stamp: &str) -> Result<Option<(Identity, String)>, AnalysisError> {
        self.with(|db| {
            let sql = "SELECT identity, digest FROM programs WHERE stamp = ?";
            let row: Option<(String, String)> =
                db.query_row(sql, [stamp], |row| row.try_into()).optional()?;
            row.map(|(identity, digest)| Ok((serde_json::from_str(&identity)?, digest))).transpose()
        })
    }

    pub fn note_program(&self, stamp: &str, identity: &Identity, digest: &str) -> Result<(), AnalysisError> {
        self.with(|db| {
            db.execute(
                "INSERT OR REPLACE INTO programs VALUES (?, ?, ?)",
                [stamp, &serde_json::to_string(identity)?, digest],
            )?;
            Ok(())
        })
    }

    /// The id under which the positions of an engine and plan are stored. It is created on first use.
    pub fn shelf(&self, description: &str) -> Result<i64, AnalysisError> {
        self.with(|db| {
            let find = || {
                db.query_row("SELECT id FROM judges WHERE description = ?", [description], |row| row.get(0))
            };
            if find().optional()?.is_none() {
                db.execute("INSERT OR IGNORE INTO judges (description) VALUES (?)", [description])?;
            }
            Ok(find()?)
        })
    }

    /// A position's answer. An entry that fails its checksum counts as absent, and is analysed again.
    pub fn get<T: DeserializeOwned>(&self, shelf: i64, position: &str) -> Result<Option<T>, AnalysisError> {
        let packed: Option<Vec<u8>> = self.with(|db| {
            let mut select =
                db.prepare_cached("SELECT lines FROM positions WHERE judge = ? AND position = ?")?;
            Ok(select.query_row(params![shelf, position], |row| row.get(0)).optional()?)
        })?;
        Ok(packed.and_then(|packed| serde_json::from_slice(&zstd::decode_all(&packed[..]).ok()?).ok()))
    }

    pub fn put(&self, shelf: i64, position: &str, answer: &impl Serialize) -> Result<(), AnalysisError> {
        self.with(|db| {
            let mut compressor = zstd::bulk::Compressor::new(3)?;
            compressor.include_checksum(true)?;
            let packed = compressor.compress(&serde_json::to_vec(answer)?)?;
            db.prepare_cached("INSERT OR REPLACE INTO positions VALUES (?, ?, ?)")?
                .execute(params![shelf, position, packed])?;
            Ok(())
        })
    }
}

/// Makes the cache in `folder` one that works on a network disk, for one run at a time. SQLite's write-ahead log
/// does not work there, since it needs memory that is shared through a file. A cache keeps its kind of journal.
#[cfg(feature = "cli")]
pub(crate) fn prepare_for_network_disk(folder: &Path) -> Result<(), AnalysisError> {
    let path = folder.join(FILE);
    let prepare = || -> Fallible<()> {
        std::fs::create_dir_all(folder)?;
        let connection = Connection::open(&path)?;
        connection.pragma_update(None, "journal_mode", "DELETE")?;
        Ok(connection.execute_batch(SCHEMA)?)
    };
    prepare().map_err(|error| AnalysisError::Cache(path.clone(), error.to_string()))
}

/// Switches to write-ahead logging, with retries. SQLite ignores the busy time-out for this one change, so
/// two runs that create the cache at once would otherwise collide.
fn use_write_ahead_log(connection: &Connection) -> rusqlite::Result<()> {
    let began = Instant::now();
    loop {
        match connection.pragma_update(None, "journal_mode", "WAL") {
            Err(error)
                if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                    && began.elapsed() < PATIENCE =>
            {
                std::thread::sleep(Duration::from_millis(10));
            }
            outcome => return outcome,
        }
    }
}
