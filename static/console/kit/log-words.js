// The change log's actions and fields, in plain words.

import { countryName, LIMIT_NAMES, moment } from "./format.js";
import { gameName, games } from "./games.js";

/**
 * Every action that the server logs.
 * @type {Record<string, string>}
 */
export const ACTION_NAMES = {
  "cashier.deposit": "Deposit",
  "cashier.withdrawal": "Withdrawal",
  "cashier.adjustment": "Adjustment",
  "cashier.cancel": "Unanswered order called off",
  "bonus.grant": "Free bets granted",
  "bonus.cancel": "Free bets taken back",
  "payment.retry": "Payment retried",
  "payment.release": "Held payment released",
  "payment.drop": "Held payment dropped",
  "player.block": "Player blocked",
  "player.unblock": "Player unblocked",
  "player.limits": "Limit or break changed",
  "player.annul-break": "Break annulled",
  "player.end-sessions": "Sessions ended",
  "player.password": "Player's password changed",
  "player.password-reset": "Password reset link made",
  "player.export": "Personal data exported",
  "player.erase": "Personal data erased",
  "round.void": "Voided",
  "stake.refund": "Set-aside stake refunded",
  "game.pause": "Game paused",
  "game.resume": "Game resumed",
  "settings.change": "Game settings changed",
  "table.change": "Table added or changed",
  "currency.change": "Currency changed",
  "rates.change": "Rates changed",
  "countries.change": "Countries changed",
  "brand.change": "Brand changed",
  "staff.add": "Member added",
  "staff.set_up": "Member set up",
  "staff.change": "Member changed",
  "staff.reset": "Member reset",
  "staff.password": "Member's password changed",
  "staff.totp": "Authenticator changed",
  "key.create": "Key added",
  "key.confirm": "Key confirmed",
  "key.delete": "Key deleted",
  "key.rotate": "Operator key replaced",
  login: "Login",
  "login.failed": "Failed login",
  "database.restore": "Backup restored",
};

/**
 * What the actions that begin so are about.
 * @type {Record<string, string>}
 */
const GROUP_NAMES = {
  cashier: "Cashier",
  bonus: "Free bets",
  payment: "Payments",
  player: "Players",
  game: "Pauses",
  staff: "Staff accounts",
  key: "Keys",
  login: "Logins",
};

/** @param {string} group the filter for all of it, and those for its actions */
function filtersOf(group) {
  const own = Object.entries(ACTION_NAMES).filter(([action]) => action.startsWith(`${group}.`));
  return own.length > 1 || group in ACTION_NAMES ? [[group, `${GROUP_NAMES[group] ?? group}: all`], ...own] : own;
}

export const ACTION_FILTERS = Object.fromEntries(Object.keys(ACTION_NAMES).flatMap((action) => filtersOf(action.split(".")[0])));

/** @type {Record<string, string>} */
const FIELD_NAMES = {
  ...LIMIT_NAMES,
  timeoutUntil: "Time-out until",
  excludedUntil: "Excluded until",
  effectiveAt: "changes on",
  pending: "becomes",
  minBetAmount: "Lowest bet",
  maxBetAmount: "Highest bet",
  maxWinAmount: "Highest win",
  defaultBetAmount: "Default bet",
  betPresets: "Bet buttons",
  betAmount: "Stake",
  bonusAvailable: "Left",
  bonusId: "Grant",
  count: "Bets",
  winSum: "Won",
  expiresAt: "Expiry",
  accentColor: "Accent colour",
  backgroundColor: "Background colour",
  denied: "Kept out",
  totp: "Authenticator",
};

/** @type {Record<string, string>} */
export const BONUS_STATES = {
  CREATED: "not seen yet",
  ACTIVE: "active",
  COMPLETED: "used up",
  EXPIRED: "expired",
  CANCELLED: "taken back",
};

/** @type {Record<string, Record<string, string>>} */
const VALUE_NAMES = {
  status: BONUS_STATES,
  type: { FREEBET: "free bets" },
};

/** @param {string} word */
const gameWord = (word) =>
  games.flatMap((game) => Object.entries(game.console?.logWords ?? {})).find(([key]) => key === word)?.[1];

/**
 * "dailyLoss USD" gives "Daily loss limit USD".
 * @param {string} key
 */
export function fieldName(key) {
  const [, language, textKey] = /^texts\.([^.]+)\.(.+)$/.exec(key) ?? [];
  if (textKey) return `Text ${textKey} (${language})`;
  const spell = (/** @type {string} */ word) =>
    FIELD_NAMES[word] ?? gameWord(word) ?? word.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
  const name = key.split(" ").map(spell).join(" ");
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/**
 * @param {any} value
 * @param {string} [key] the field that holds it
 * @returns {string}
 */
export function valueName(value, key = "") {
  if (Array.isArray(value)) return value.map((item) => valueName(item, key)).join(", ") || "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "object" && value !== null) {
    return Object.entries(value)
      .map(([inner, held]) => `${fieldName(inner)} ${valueName(held, inner)}`)
      .join(", ");
  }
  if (/^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(value) && Date.parse(value)) return moment(value);
  if (key === "denied" && value) return countryName(value);
  if (key === "paused" && value) return gameName(value);
  return VALUE_NAMES[key]?.[value] ?? gameWord(`${key}=${value}`) ?? String(value ?? "none");
}
