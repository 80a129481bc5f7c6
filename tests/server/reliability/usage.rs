//! What a running server holds, as Linux and its own figures tell it.

use std::fs;

use crate::support::{Api, OPERATOR_KEY, Process, eventually};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Default)]
pub struct Counts {
    pub sockets: u64,
    pub actors: u64,
    pub descriptors: u64,
}

impl Counts {
    /// It asks over a connection of its own, which is among the descriptors.
    pub async fn of(server: &Process) -> Counts {
        let api = Api::new(server.address);
        let totals = api.get("/api/admin/totals", OPERATOR_KEY).await.data();
        let open = fs::read_dir(format!("/proc/{}/fd", server.child.id())).unwrap().flatten();
        // The readers' connections open the database as they are first needed, and their number is fixed.
        let is_database = |entry: &fs::DirEntry| {
            fs::read_link(entry.path()).is_ok_and(|target| target.to_string_lossy().contains("croupier.db"))
        };
        let (database, others): (Vec<_>, Vec<_>) = open.partition(is_database);
        assert!(database.len() <= MAX_DATABASE_DESCRIPTORS, "{database:?}");
        let figure = |name| totals[name].as_u64().unwrap();
        Counts { sockets: figure("sockets"), actors: figure("actors"), descriptors: others.len() as u64 }
    }

    pub async fn return_in(self, server: &Process) {
        let is_back = async || {
            let now = Counts::of(server).await;
            ((now.sockets, now.actors) == (self.sockets, self.actors) && now.descriptors <= self.descriptors)
                .then_some(())
        };
        eventually(&format!("the counts return to {self:?}"), is_back).await;
    }
}

/// The database and its log for each of a few connections, and the log's index.
const MAX_DATABASE_DESCRIPTORS: usize = 16;

/// Resident heap and stacks. Mapped files are left out, since the kernel may drop those at any time.
pub fn memory_kib(server: &Process) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}
