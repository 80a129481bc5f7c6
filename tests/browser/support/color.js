// Colour periods that last all day, until the test moves them on. So no bet has to be in time for anything.

/** The classic table gets its day-long period from `ALL_DAY`. Any other needs `FAR_FROM_MIDNIGHT` and this. */
export const addAllDayTable = (casino, table) =>
  casino.call("PUT", `/api/admin/color/tables/${table}`, { periodDuration: 86_400, bettingDuration: 86_399 });

/** Edits the stored times of the latest period. The server then locks, draws and pays as it does when they come. */
function reschedule(casino, table, change) {
  casino.sql(`UPDATE color_periods SET ${change} WHERE id = (SELECT max(id) FROM color_periods WHERE table_id = '${table}')`);
  // Saving a table, even unchanged, has its clock read the period again.
  return casino.call("PUT", `/api/admin/color/tables/${table}`, {});
}

export const closeBetting = (casino, table = "classic") => reschedule(casino, table, "betting_seconds = 1");

export const endPeriod = (casino, table = "classic") =>
  reschedule(casino, table, "starts_at = starts_at - period_seconds * 1000");
