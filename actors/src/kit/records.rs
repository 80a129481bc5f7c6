//! What is stored about a player, declared once for both its export and its erasure.

/// One kind of row. Its statements get a piece of the rows' keys as `?1`, a JSON array for `json_each`.
pub struct Records {
    /// Its field in the export.
    pub name: &'static str,
    pub keys: Keys,
    /// Selects a JSON object for each row, with `decimal_text(minor_units, decimals)` and `iso_time(millis)`. It must
    /// show no secret, and nothing of another player's.
    pub export: &'static str,
    /// These remove what the player typed or chose, as far as the audit allows. They may be run again.
    pub erase: &'static [&'static str],
}

#[derive(Clone, Copy)]
pub enum Keys {
    /// The player's own id.
    Player,
    /// The transfers of the player's accounts, newest first.
    Transfers,
    /// The player's stakes in every game, open ones included, newest first.
    Stakes,
    /// Selects for the player `?1` each key, and whether it is still in play, which puts an erasure off. Each key is a
    /// piece by itself.
    Selected(&'static str),
}
