//! A turn: the roll, the landing, buying, selling, rent, debt and the time-out.

use super::table::{Awaiting, Phase, Turn};
use super::{Cash, Deed, EndReason, Event, OutReason, Refusal, Roll, Square, SquareKind, Step, TurnStart};

const MISSED_TURNS_THAT_LOSE_A_SEAT: u8 = 3;

impl Step {
    pub(super) fn roll(&mut self, seat: usize) -> Result<(), Refusal> {
        if self.awaited_from(seat) != Some(Awaiting::Roll) {
            return Err(Refusal::NotYourTurn);
        }
        self.table.rolls += 1;
        let die = self.table.dice().roll(self.table.rolls);
        let (square, passed_go) = self.player_mut(seat).position.advanced(die);
        self.player_mut(seat).position = square;
        if passed_go {
            self.player_mut(seat).cash += Cash::PASSING_GO;
            self.events.push(Event::PassedGo { player: self.id(seat), amount: Cash::PASSING_GO });
        }
        self.table.last_roll = Some(Roll { player: self.id(seat), die, landed: square });
        self.events.push(Event::Rolled { player: self.player(seat), die, landed: self.table.block(square) });
        self.land(seat, square);
        Ok(())
    }

    fn land(&mut self, seat: usize, square: Square) {
        match (square.kind(), self.table.owner_of(square)) {
            (SquareKind::Corner { cash_change, sends_to }, _) => {
                let player = self.player_mut(seat);
                player.cash += cash_change;
                player.position = sends_to.unwrap_or(square);
                self.events.push(Event::CornerEffect {
                    player: self.player(seat),
                    square,
                    change: cash_change,
                });
                self.end_turn();
            }
            (SquareKind::Property(deed), None) => self.ask(Awaiting::Purchase(deed)),
            (SquareKind::Property(_), Some(owner)) if owner == seat => self.end_turn(),
            (SquareKind::Property(deed), Some(owner)) => self.collect_rent(seat, owner, deed.rent),
        }
    }

    pub(super) fn buy(&mut self, seat: usize) -> Result<(), Refusal> {
        let Deed { price, .. } = self.deed_on_offer(seat)?;
        let player = self.player_mut(seat);
        if player.cash < price.with_fee() {
            return Err(Refusal::CannotBuy);
        }
        let square = player.position;
        player.cash -= price.with_fee();
        player.properties.push(square);
        self.events.push(Event::Bought { player: self.player(seat), square, price });
        self.end_turn();
        Ok(())
    }

    pub(super) fn pass(&mut self, seat: usize) -> Result<(), Refusal> {
        self.deed_on_offer(seat)?;
        self.events
            .push(Event::Passed { player: self.id(seat), square: self.table.seats[seat].player.position });
        self.end_turn();
        Ok(())
    }

    pub(super) fn sell(&mut self, seat: usize, square: Square) -> Result<(), Refusal> {
        let player = self.player_mut(seat);
        let deed =
            square.deed().filter(|_| player.properties.contains(&square)).ok_or(Refusal::CannotSell)?;
        let price = deed.sell_price();
        player.properties.retain(|&owned| owned != square);
        player.cash += price - price.fee();
        self.events.push(Event::Sold { player: self.player(seat), square, price });
        if let Some(Awaiting::Rent { creditor, rent }) = self.awaited_from(seat) {
            self.collect_rent(seat, creditor, rent);
        }
        Ok(())
    }

    fn collect_rent(&mut self, seat: usize, creditor: usize, rent: Cash) {
        let debtor = self.player_mut(seat);
        if debtor.cash >= rent.with_fee() {
            let square = debtor.position;
            debtor.cash -= rent.with_fee();
            self.player_mut(creditor).cash += rent;
            self.events.push(Event::RentPaid {
                payer: self.player(seat),
                owner: self.player(creditor),
                square,
                rent,
            });
            self.end_turn();
        } else if debtor.properties.is_empty() {
            let elimination = self.eliminate(seat, OutReason::Bankrupt);
            self.events.push(Event::Rewarded(elimination.clone()));
            let (creditor, players) = (self.player(creditor), self.table.players());
            self.events.push(Event::Bankrupt { elimination, creditor, players });
            self.end_turn();
        } else {
            self.ask(Awaiting::Rent { creditor, rent });
        }
    }

    /// Plays whatever is left of the turn for its player: rolls, passes, sells the cheapest property first.
    pub(super) fn time_out(&mut self) -> Result<(), Refusal> {
        let Turn { seat, number, .. } = self.table.turn().ok_or(Refusal::NotDue)?;
        self.events.push(Event::TimedOut { player: self.id(seat) });
        let missed = self.table.seats[seat].turns_missed_in_a_row + 1;
        if missed >= MISSED_TURNS_THAT_LOSE_A_SEAT {
            self.give_up(vec![seat], OutReason::MissedTurns);
            return Ok(());
        }
        while let Some(turn) = self.table.turn().filter(|turn| turn.number == number) {
            match turn.awaiting {
                Awaiting::Roll => self.roll(seat)?,
                Awaiting::Purchase(_) => self.pass(seat)?,
                Awaiting::Rent { .. } => {
                    let cheapest = self.table.seats[seat].player.cheapest_property();
                    self.sell(seat, cheapest.ok_or(Refusal::CannotSell)?)?;
                }
            }
        }
        // A client that answered these would only be refused.
        self.events.retain(|event| !matches!(event, Event::Asked(_)));
        self.table.seats[seat].turns_missed_in_a_row = missed;
        Ok(())
    }

    /// Passes the turn to the next seat still playing, or ends the game.
    pub(super) fn end_turn(&mut self) {
        let Some(Turn { seat, number, .. }) = self.table.turn() else { return };
        self.table.seats[seat].turns_missed_in_a_row = 0;
        let playing: Vec<usize> = self.table.playing().collect();
        if playing.len() == 1 {
            self.finish(EndReason::PlayerWon);
        } else if self.table.is_played_out() {
            self.finish(EndReason::Abandoned);
        } else if number >= self.table.terms.max_turns {
            self.finish(EndReason::TurnLimit);
        } else {
            let next = playing.iter().copied().find(|&other| other > seat).unwrap_or(playing[0]);
            let turn = self.open_turn(next, number + 1);
            self.events.push(Event::NextTurn(turn));
        }
    }

    pub(super) fn open_turn(&mut self, seat: usize, number: u32) -> TurnStart {
        let ends_at = self.at + self.table.terms.turn_time;
        self.table.phase = Phase::Playing(Turn { seat, number, awaiting: Awaiting::Roll, ends_at });
        TurnStart { current: self.player(seat), players: self.table.players(), ends_at }
    }

    fn ask(&mut self, awaiting: Awaiting) {
        if let Phase::Playing(turn) = &mut self.table.phase {
            turn.awaiting = awaiting;
        }
        self.events.extend(self.table.choice().map(Event::Asked));
    }

    fn awaited_from(&self, seat: usize) -> Option<Awaiting> {
        self.table.turn().filter(|turn| turn.seat == seat).map(|turn| turn.awaiting)
    }

    fn deed_on_offer(&self, seat: usize) -> Result<Deed, Refusal> {
        match self.awaited_from(seat) {
            Some(Awaiting::Purchase(deed)) => Ok(deed),
            _ => Err(Refusal::NoPendingAction),
        }
    }
}
