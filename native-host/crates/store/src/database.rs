//! The redb file: opening it beside other processes, and typed tables of named-field `MessagePack`.

use std::cell::{RefCell, RefMut};
use std::collections::HashMap;
use std::fmt::Write as _;
use std::fs::{self, File};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use redb::{
    Builder, ConcurrencyMode, Database, DatabaseError, ReadTransaction, ReadableDatabase, ReadableTable,
    TableDefinition, TableError, WriteTransaction,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::damage::{Damaged, guarded};
use super::lease::{Lease, Leases};
use crate::home::Home;

/// The newest layout that this release reads, and the one it writes.
const FORMAT: u64 = 2;
const CACHE_BYTES: usize = 4 << 20;

/// The format number and the counters.
pub(super) const META: Table<u64> = Table::new("meta");

/// The database of one home.
#[derive(Clone)]
pub struct Store {
    file: Arc<Open>,
    pub(super) leases: Leases,
    /// Has a folder for each run that left pictures.
    pub(super) evidence: PathBuf,
    /// Has a folder for each workflow that was demonstrated.
    pub(super) demonstrations: PathBuf,
}

struct Open {
    /// Absent only while it is being closed.
    database: Option<Database>,
    _user: Lease,
}

impl Open {
    fn database(&self) -> &Database {
        self.database.as_ref().expect("it is open until it is dropped")
    }
}

impl Drop for Open {
    /// Closing reads and writes too. Whoever opens the file next hears of any damage.
    fn drop(&mut self) {
        let _ = guarded(|| Ok(self.database.take().map(Database::close)));
    }
}

impl std::fmt::Debug for Store {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Store").finish_non_exhaustive()
    }
}

impl Store {
    /// Opens the home's database, creating it if need be.
    pub fn open(home: &Home) -> Result<Self> {
        let path = path(home);
        let file = open_file(&path).with_context(|| format!("Can't open {}", path.display()))?;
        let store = Self {
            file: Arc::new(file),
            leases: Leases::at(home.folder("leases")?),
            evidence: home.path().join("evidence"),
            demonstrations: home.path().join("demonstrations"),
        };
        if store.read(|db| db.get(&META, "format"))? != Some(FORMAT) {
            store.write(|db| {
                super::migration::to_format_2(db).and_then(|()| db.put(&META, "format", &FORMAT))
            })?;
        }
        Ok(store)
    }

    /// Runs `work` on a snapshot.
    pub(super) fn read<T>(&self, work: impl FnOnce(&Reader) -> Result<T>) -> Result<T> {
        guarded(|| {
            let reader = Reader(self.file.database().begin_read().context("Can't read Mimic's database")?);
            check_format(&reader)?;
            work(&reader)
        })
    }

    /// Runs `work` while no other thread or process writes. An error undoes all of it.
    pub(super) fn write<T>(&self, work: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
        guarded(|| transact(self.file.database(), work))
    }
}

fn transact<T>(database: &Database, work: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
    const UNWRITABLE: &str = "Can't write to Mimic's database. Check that its disk isn't full";
    let transaction = database.begin_write().context(UNWRITABLE)?;
    let value = {
        let writer = Writer { transaction: &transaction, tables: RefCell::default() };
        check_format(&writer)?;
        work(&writer)?
    };
    transaction.commit().context(UNWRITABLE)?;
    Ok(value)
}

/// Checked in every transaction, because a newer release may migrate the file while this one has it open.
fn check_format(db: &impl Read) -> Result<()> {
    let format = db.get(&META, "format")?.unwrap_or(FORMAT);
    ensure!(
        format <= FORMAT,
        "A newer Mimic has used this database: it has format {format}, and this release reads up to \
         {FORMAT}. Update Mimic. Or set `MIMIC_HOME` to another folder."
    );
    Ok(())
}

pub(super) fn path(home: &Home) -> PathBuf {
    home.path().join("mimic.redb")
}

pub(super) fn builder() -> Builder {
    let mut builder = Database::builder();
    builder.set_concurrency_mode(ConcurrencyMode::MultiWriter).set_cache_size(CACHE_BYTES);
    builder
}

/// One opener at a time, for as long as the result is kept.
pub(super) fn take_turn(path: &Path) -> Result<Lease> {
    let turn = File::create(path.with_extension("lock"))?;
    turn.lock()?;
    Ok(Lease(turn))
}

/// Whoever has the database open shares a lock on this file.
pub(super) fn users(path: &Path) -> Result<File> {
    Ok(File::options()
        .read(true)
        .write(true)
        .create(true)
        .truncate(false)
        .open(path.with_extension("users"))?)
}

/// Makes a new database beside `path`. It gets its name only when whole, so that neither a race nor a kill can
/// leave half a database behind.
pub(super) fn draft<T>(path: &Path, fill: impl FnOnce(&Writer) -> Result<T>) -> Result<T> {
    let draft = path.with_extension("new");
    File::create(&draft)?;
    transact(&builder().create(&draft)?, |db| {
        let value = fill(db)?;
        check_format(db).map(|()| value)
    })
}

pub(super) fn adopt_draft(path: &Path) -> Result<()> {
    fs::rename(path.with_extension("new"), path)?;
    #[cfg(unix)]
    File::open(path.with_file_name(""))?.sync_all()?;
    Ok(())
}

fn open_file(path: &Path) -> Result<Open> {
    let _turn = take_turn(path)?;
    if !path.try_exists()? {
        draft(path, |db| db.put(&META, "format", &FORMAT))?;
        adopt_draft(path)?;
    }
    // Checksums are verified only here, and an altered ledger that is believed would repeat rows.
    let database = guarded(|| builder().set_check_integrity_on_open(true).open(path).map_err(explain))?;
    let users = users(path)?;
    users.lock_shared()?;
    Ok(Open { database: Some(database), _user: Lease(users) })
}

fn explain(error: DatabaseError) -> anyhow::Error {
    match error {
        DatabaseError::DatabaseAlreadyOpen | DatabaseError::LockProtocolMismatch => {
            anyhow!("Another release of Mimic has it open. Close the browsers that run Mimic and try again.")
        }
        DatabaseError::Storage(_) => error.into(),
        error => Damaged(error.to_string()).into(),
    }
}

/// A table of `T` by text key.
pub(super) struct Table<T> {
    pub name: &'static str,
    value: PhantomData<T>,
}

impl<T> Table<T> {
    pub const fn new(name: &'static str) -> Self {
        Self { name, value: PhantomData }
    }
}

pub(super) fn definition(name: &str) -> TableDefinition<'_, &'static str, &'static [u8]> {
    TableDefinition::new(name)
}

pub(super) trait Read {
    fn get<T: DeserializeOwned>(&self, table: &Table<T>, key: &str) -> Result<Option<T>>;

    /// Gives `each` the entries whose keys start with `prefix`, in order. It must not use the database.
    fn visit<T: DeserializeOwned>(
        &self,
        table: &Table<T>,
        prefix: &str,
        each: impl FnMut(&str, T),
    ) -> Result<()>;

    fn scan<T: DeserializeOwned>(&self, table: &Table<T>, prefix: &str) -> Result<Vec<(String, T)>> {
        let mut found = Vec::new();
        self.visit(table, prefix, |key, value| found.push((key.to_owned(), value)))?;
        Ok(found)
    }

    /// For a key that another entry names, whose absence means damage.
    fn require<T: DeserializeOwned>(&self, table: &Table<T>, key: &str) -> Result<T> {
        Ok(self.get(table, key)?.ok_or_else(|| damaged(table.name, key))?)
    }
}

pub(super) struct Reader(ReadTransaction);

impl Reader {
    fn open<T>(&self, table: &Table<T>) -> Result<Option<redb::ReadOnlyTable<&'static str, &'static [u8]>>> {
        match self.0.open_table(definition(table.name)) {
            Err(TableError::TableDoesNotExist(_)) => Ok(None),
            opened => Ok(Some(opened?)),
        }
    }
}

impl Read for Reader {
    fn get<T: DeserializeOwned>(&self, table: &Table<T>, key: &str) -> Result<Option<T>> {
        self.open(table)?.map_or(Ok(None), |raw| get(&raw, table, key))
    }

    fn visit<T: DeserializeOwned>(
        &self,
        table: &Table<T>,
        prefix: &str,
        each: impl FnMut(&str, T),
    ) -> Result<()> {
        self.open(table)?.map_or(Ok(()), |raw| visit(&raw, table, prefix, each))
    }
}

type OpenTable<'t> = redb::Table<'t, &'static str, &'static [u8]>;

pub(super) struct Writer<'t> {
    transaction: &'t WriteTransaction,
    /// Kept open, because one transaction may touch a table for every row of a sheet.
    tables: RefCell<HashMap<&'static str, OpenTable<'t>>>,
}

impl<'t> Writer<'t> {
    fn open<T>(&self, table: &Table<T>) -> Result<RefMut<'_, OpenTable<'t>>> {
        let mut tables = self.tables.borrow_mut();
        if !tables.contains_key(table.name) {
            tables.insert(table.name, self.transaction.open_table(definition(table.name))?);
        }
        Ok(RefMut::map(tables, |tables| tables.get_mut(table.name).expect("it was just opened")))
    }

    pub fn put<T: Serialize>(&self, table: &Table<T>, key: &str, value: &T) -> Result<()> {
        self.open(table)?.insert(key, rmp_serde::to_vec_named(value)?.as_slice())?;
        Ok(())
    }

    /// Adds entries as they are.
    pub fn put_raw(&self, name: &str, entries: &[(String, Vec<u8>)]) -> Result<()> {
        // A table can be open only once.
        self.tables.borrow_mut().remove(name);
        let mut table = self.transaction.open_table(definition(name))?;
        for (key, value) in entries {
            table.insert(key.as_str(), value.as_slice())?;
        }
        Ok(())
    }

    /// Removes the entries that aren't a `T`, and gives the rest.
    pub fn sift<T: DeserializeOwned>(&self, table: &Table<T>) -> Result<Vec<(String, T)>> {
        self.open(table)?.retain(|_, bytes| rmp_serde::from_slice::<T>(bytes).is_ok())?;
        self.scan(table, "")
    }

    pub fn remove_under<T>(&self, table: &Table<T>, prefix: &str) -> Result<()> {
        Ok(self.open(table)?.retain_in(prefix..format!("{prefix}~").as_str(), |_, _| false)?)
    }

    pub fn remove<T>(&self, table: &Table<T>, key: &str) -> Result<()> {
        self.open(table)?.remove(key)?;
        Ok(())
    }
}

impl Read for Writer<'_> {
    fn get<T: DeserializeOwned>(&self, table: &Table<T>, key: &str) -> Result<Option<T>> {
        get(&*self.open(table)?, table, key)
    }

    fn visit<T: DeserializeOwned>(
        &self,
        table: &Table<T>,
        prefix: &str,
        each: impl FnMut(&str, T),
    ) -> Result<()> {
        visit(&*self.open(table)?, table, prefix, each)
    }
}

fn get<T: DeserializeOwned>(
    raw: &impl ReadableTable<&'static str, &'static [u8]>,
    table: &Table<T>,
    key: &str,
) -> Result<Option<T>> {
    raw.get(key)?.map(|bytes| decode(table, key, bytes.value())).transpose()
}

fn visit<T: DeserializeOwned>(
    raw: &impl ReadableTable<&'static str, &'static [u8]>,
    table: &Table<T>,
    prefix: &str,
    mut each: impl FnMut(&str, T),
) -> Result<()> {
    for entry in raw.range(prefix..)? {
        let (key, bytes) = entry?;
        let key = key.value();
        if !key.starts_with(prefix) {
            break;
        }
        each(key, decode(table, key, bytes.value())?);
    }
    Ok(())
}

fn decode<T: DeserializeOwned>(table: &Table<T>, key: &str, bytes: &[u8]) -> Result<T> {
    Ok(rmp_serde::from_slice(bytes).map_err(|_| damaged(table.name, key))?)
}

fn damaged(table: &str, key: &str) -> Damaged {
    Damaged(format!("{table}/{key} can't be read"))
}

/// SHA-256 in hexadecimal.
pub(super) fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}
