//! Monopoly players, who come, go, dawdle and come back.

use std::collections::BTreeMap;
use std::sync::Arc;

use croupier_actors::games::monopoly::{Action, GameCode, Offer, Outlet, Payer, TableError, Visitor};
use croupier_ledger::WalletError;
use croupier_rules::monopoly::{Choice, Entrant, Listing};
use futures_util::future::join;
use rand::RngExt;

use crate::model::monopoly::{self as model, Applicant, News};
use crate::model::{Account, Currency};
use crate::news::{self, Line};
use crate::server::Server;
use crate::world::{FREE_TABLES, STAKED_TABLES, World};

const MAX_TABLES: usize = 5;

pub struct Table {
    name: String,
    code: GameCode,
    model: model::Table,
    /// The creator starts once so many have come.
    wanted: usize,
    phones: BTreeMap<String, Phone>,
    tokens: BTreeMap<String, String>,
    /// Players who stay connected and never move again.
    asleep: Vec<String>,
    heard: usize,
}

struct Phone {
    visitor: Visitor,
    line: Arc<Line>,
}

impl Phone {
    fn new(server: &Server) -> Phone {
        let line = Arc::<Line>::default();
        Phone { visitor: Visitor::new(server.monopoly.clone(), line.clone()), line }
    }
}

impl Table {
    pub fn lose_connections(&mut self) {
        self.phones.clear();
    }
}

impl World {
    pub async fn play_monopoly(&mut self, server: &Server) {
        if self.tables.is_empty() || self.tables.len() < MAX_TABLES && self.chance(30) {
            return self.create_table(server).await;
        }
        let index = self.random.random_range(0..self.tables.len());
        let table = &self.tables[index];
        if table.model.ending.is_some() {
            return;
        }
        let (code, has_started, seated) = (table.code, table.model.has_started(), table.model.playing());
        let is_short = seated.len() < table.wanted;
        let absent = seated.iter().find(|name| !table.phones.contains_key(*name)).cloned();
        let name = self.pick(&seated);
        match self.random.random_range(0..200) {
            0..8 => self.hang_up(index, &name),
            8..12 => self.send(index, &name, "leaves", true, Action::Leave).await,
            12..16 => self.tables[index].asleep.push(name),
            16..22 => self.rebuild(server, "monopoly_room", &code.to_string()),
            22 => self.void_table(server, index).await,
            23..27 => self.join_table(server, index).await,
            27..31 => {
                let holders: Vec<String> = self.tables[index].tokens.keys().cloned().collect();
                let holder = if holders.is_empty() { name } else { self.pick(&holders) };
                self.rejoin(server, index, &holder).await;
            }
            31..130 if absent.is_some() => self.rejoin(server, index, &absent.unwrap_or(name)).await,
            _ if has_started => self.take_turns(server, index).await,
            _ if is_short => self.join_table(server, index).await,
            _ => {
                let allowed = self.tables[index].model.can_start();
                self.send(index, &seated[0], "starts", allowed, Action::Start { client_seed: None }).await;
            }
        }
    }

    fn applicant(&mut self, stake: Option<(Currency, i64)>) -> (Applicant, Entrant, Offer) {
        let account = stake.map(|(currency, _)| match self.chance(3) {
            true => self.any_account(),
            false => self.account_in(currency),
        });
        let (name, resumable) = (self.new_id("seat"), self.chance(70));
        let client_seed = self.chance(50).then(|| self.new_id("seed"));
        let amount = stake.map(|(_, amount)| amount + i64::from(self.chance(3)));
        let entrant = Entrant {
            player: name.clone().try_into().unwrap(),
            name: None,
            color: None,
            client_seed: client_seed.as_ref().map(|seed| seed.parse().unwrap()),
            resumable,
        };
        let payment: Option<(Account, i64)> = account.zip(amount);
        let offer = Offer {
            payer: account.map_or(Payer::Nobody, |account| Payer::Account(self.key(account), None)),
            amount: payment.map(|(account, amount)| account.currency.text(amount)),
        };
        (Applicant { name, client_seed, resumable, payment }, entrant, offer)
    }

    async fn create_table(&mut self, server: &Server) {
        let is_staked = self.trace.counted(STAKED_TABLES) <= self.trace.counted(FREE_TABLES);
        let stake = (is_staked != self.chance(25)).then(|| {
            let currency = self.any_account().currency;
            (currency, self.any_stake(currency))
        });
        let ((creator, entrant, offer), name) = (self.applicant(stake), self.new_id("table"));
        let stake = creator.payment.map(|(account, amount)| (account.currency, amount));
        let mut model = model::Table::new(stake, server.options.rake_hundredths, self.model.time.now);
        let mut phone = Phone::new(server);
        let answer = phone.visitor.create(entrant, offer, Listing::Unlisted, ()).await;
        let allowed = model.admits(&self.model.books, &creator);
        let Some(code) = self.judge(format!("{creator:?} creates {name}"), allowed, answer) else { return };
        model.commitment = server.monopoly.look_up(code).await.unwrap().commitment();
        let (wanted, phones, tokens) = (self.random.random_range(2..=4), BTreeMap::new(), BTreeMap::new());
        self.tables.push(Table { name, code, model, wanted, phones, tokens, asleep: Vec::new(), heard: 0 });
        self.seat(self.tables.len() - 1, creator, phone);
    }

    async fn join_table(&mut self, server: &Server, index: usize) {
        let (applicant, entrant, offer) = self.applicant(self.tables[index].model.stake);
        let mut phone = Phone::new(server);
        // Someone who pays and is gone before the answer gets the stake back.
        let vanishes = applicant.payment.is_some() && self.chance(5);
        if vanishes {
            phone.line.close();
        }
        let table = &self.tables[index];
        let allowed = !vanishes && table.model.admits(&self.model.books, &applicant);
        let answer = phone.visitor.join(table.code, entrant, offer).await;
        if self.judge(format!("{applicant:?} joins {}", table.name), allowed, answer).is_some() {
            self.seat(index, applicant, phone);
        }
    }

    fn seat(&mut self, index: usize, applicant: Applicant, phone: Phone) {
        let table = &mut self.tables[index];
        table.tokens.extend(phone.line.0.lock().token.clone().map(|token| (applicant.name.clone(), token)));
        table.phones.insert(applicant.name.clone(), phone);
        table.model.seat(&mut self.model.books, applicant);
    }

    /// The creator starts while a buy-in is on its way, so the stake arrives after its seat is gone.
    pub async fn race_for_a_seat(&mut self, server: &Server) {
        let is_ready = |table: &Table| table.model.stake.is_some() && table.model.can_start();
        let Some(index) = self.tables.iter().position(is_ready) else { return };
        let (applicant, entrant, offer) = self.applicant(self.tables[index].model.stake);
        let (table, mut phone) = (&self.tables[index], Phone::new(server));
        let creator = &table.phones[&table.model.playing()[0]].visitor;
        let start = creator.act(None, None, Action::Start { client_seed: None });
        let (joined, started) = join(phone.visitor.join(table.code, entrant, offer), start).await;
        self.judge(format!("{} starts", table.name), true, started);
        self.judge(format!("{applicant:?} joins too late"), false, joined);
        self.trace.count("races for a seat");
    }

    fn hang_up(&mut self, index: usize, name: &str) {
        let table = &mut self.tables[index];
        if let Some(phone) = table.phones.remove(name) {
            phone.line.close();
            table.model.hung_up(name);
            self.trace.line(format!("{name} hangs up"));
            self.trace.count("table connections dropped");
        }
    }

    async fn rejoin(&mut self, server: &Server, index: usize, name: &str) {
        let (table, mut phone) = (&self.tables[index], Phone::new(server));
        let Some(token) = table.tokens.get(name) else { return };
        let allowed = table.model.can_rejoin(name);
        let answer = phone.visitor.rejoin(table.code, &token.clone().into(), false).await;
        self.note_failure(index, &answer);
        if self.judge(format!("{name} rejoins"), allowed, answer).is_some() {
            self.tables[index].phones.insert(name.to_owned(), phone);
            self.trace.count("table seats resumed");
        }
    }

    async fn void_table(&mut self, server: &Server, index: usize) {
        let answer = server.void("room", self.tables[index].code.to_string()).await;
        self.judge(format!("{} is voided", self.tables[index].name), true, answer);
    }

    async fn take_turns(&mut self, server: &Server, index: usize) {
        for _ in 0..self.random.random_range(1..30) {
            let Ok(view) = server.monopoly.look_up(self.tables[index].code).await else { return };
            let name = view.current_turn().unwrap().0.id.to_string();
            let table = &self.tables[index];
            if table.asleep.contains(&name) || !table.phones.contains_key(&name) {
                return;
            }
            let other = view.still_playing().map(|player| player.id.to_string()).find(|other| *other != name);
            let (verb, action) = match view.choice() {
                None => ("rolls", Action::Roll),
                Some(Choice::RaiseRent { player, .. }) => {
                    ("sells", Action::Sell { block_name: self.pick(&player.properties).name().to_owned() })
                }
                Some(Choice::BuyOrPass { player }) => {
                    let can_pay = player.cash.0 * 100 >= player.position.deed().unwrap().price.0 * 101;
                    if can_pay && self.chance(90) { ("buys", Action::Buy) } else { ("passes", Action::Pass) }
                }
            };
            if self.chance(1) {
                self.send(index, &other.unwrap(), "rolls out of turn", false, Action::Roll).await;
            }
            self.send(index, &name, verb, true, action).await;
            if self.is_failing && self.chance(30) {
                return;
            }
        }
    }

    async fn send(&mut self, index: usize, name: &str, verb: &str, allowed: bool, action: Action) {
        let Some(phone) = self.tables[index].phones.get(name) else { return };
        let (leaves, starts) = (matches!(action, Action::Leave), matches!(action, Action::Start { .. }));
        let answer = phone.visitor.act(None, None, action).await;
        if !leaves && !starts {
            self.note_failure(index, &answer);
        }
        if self.judge(format!("{name} {verb}"), allowed, answer).is_some() && leaves {
            self.tables[index].phones.remove(name);
            self.tables[index].model.left(name);
        }
    }

    fn note_failure(&mut self, index: usize, answer: &Result<(), TableError>) {
        if *answer == Err(WalletError::Storage.into()) {
            self.hear_tables();
            self.tables[index].model.renew_timers(self.model.time.now);
        }
    }

    pub fn hear_tables(&mut self) {
        for (code, news) in news::take() {
            let Some(table) = self.tables.iter_mut().find(|table| table.code == code) else {
                let is_empty = matches!(&news, News::Ended(ending) if ending.remaining.is_empty());
                assert!(is_empty, "{news:?} comes from a table that nobody sat at");
                continue;
            };
            if table.model.ending.is_none() {
                table.heard += 1;
                self.trace.note(format!("{} {:04} {news:?}", table.name, table.heard));
            }
            match news {
                News::TimedOut(_) => self.trace.count("turns timed out"),
                News::Bankrupt(_) => self.trace.count("bankruptcies"),
                _ => {}
            }
            table.model.hear(&mut self.model.books, news, self.model.time);
        }
    }

    /// Any message makes a room do the chores that it owes, but only its own timer ends a turn or a grace.
    pub async fn check_table_timers(&mut self, server: &Server) -> Result<(), String> {
        // A table whose creator could not sit down has chores too, though no player knows its code.
        for room in server.services.registry.rows().iter().filter(|actor| actor.kind == "monopoly_room") {
            _ = server.monopoly.look_up(room.id.parse().unwrap()).await;
        }
        server.quiet().await;
        for table in &self.tables {
            let deadline = server.monopoly.look_up(table.code).await.ok().and_then(|view| view.deadline());
            if let Some((_, timer)) = deadline.filter(|(due, _)| due.0 <= self.model.time.now) {
                return Err(format!("{} never gets to its {timer:?}", table.name));
            }
        }
        Ok(())
    }

    /// Whoever was connected saw the end, and whoever has a token can still ask for it.
    pub async fn leave_ended_tables(&mut self, server: &Server) {
        while let Some(index) = self.tables.iter().position(|table| table.model.ending.is_some()) {
            let table = &self.tables[index];
            let latecomer = self.ask_for_the_end(server, index).await;
            for inbox in table.phones.values().chain(&latecomer).map(|phone| phone.line.0.lock().clone()) {
                assert!(
                    inbox.saw_the_end && inbox.is_closed,
                    "a player never heard the end of {}",
                    table.name
                );
            }
            self.hear_tables();
            let Table { model, .. } = self.tables.remove(index);
            let ending = model.ending.unwrap();
            self.trace.count(format!("tables ended as {}", ending.reason));
            if !ending.prizes.is_empty() {
                self.trace.count(if model.stake.is_some() { STAKED_TABLES } else { FREE_TABLES });
            }
        }
    }

    async fn ask_for_the_end(&self, server: &Server, index: usize) -> Option<Phone> {
        let (table, mut phone) = (&self.tables[index], Phone::new(server));
        let token = table.tokens.values().next()?.clone();
        phone.visitor.rejoin(table.code, &token.into(), false).await.unwrap();
        Some(phone)
    }

    /// A restart announces nothing, so the players look for their tables.
    pub async fn find_tables_again(&mut self, server: &Server) {
        for index in (0..self.tables.len()).rev() {
            let table = &mut self.tables[index];
            let is_open = server.monopoly.look_up(table.code).await.is_ok();
            if table.model.ending.is_none() && !table.model.restart(self.model.time.now) {
                assert!(!is_open, "{} lives on with nobody who could come back", table.name);
                self.tables.remove(index);
                self.trace.count("tables ended as Interrupted");
            } else if !is_open {
                self.ask_for_the_end(server, index).await;
            }
        }
    }
}
