-- Transfers and grants that staff sent, got no answer to, and called off. One that arrives late is refused.
CREATE TABLE cancelled_orders (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
