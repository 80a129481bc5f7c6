-- The seed of each player's next roll. Only its hash has been shown.
CREATE TABLE dice_seeds (
    player_id INTEGER PRIMARY KEY REFERENCES players,
    server_seed TEXT NOT NULL
) STRICT;

CREATE TABLE dice_rolls (
    stake_id INTEGER PRIMARY KEY REFERENCES stakes,
    under INTEGER NOT NULL,
    server_seed TEXT NOT NULL,
    client_seed TEXT NOT NULL,
    roll INTEGER NOT NULL
) STRICT;
