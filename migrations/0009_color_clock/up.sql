-- What the colour game knows about breaks in its time line.
CREATE TABLE color_clock (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    restored_at INTEGER, -- a lost server may have opened any period that began by then
    set_back_at INTEGER, -- when the latest period was last found to lie in the future
    set_back_from TEXT -- that period's period_id
) STRICT;
INSERT INTO color_clock (id) VALUES (1);
