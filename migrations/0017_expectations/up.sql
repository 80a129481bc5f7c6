-- How far a round's true expectation lies from its stake times return_basis_points, through rounding, a cap or the
-- game's rule. It is in ten-thousandths of a minor unit.
ALTER TABLE stakes ADD COLUMN expectation_gap INTEGER NOT NULL DEFAULT 0;
ALTER TABLE revenue ADD COLUMN expectation_gap INTEGER NOT NULL DEFAULT 0;
