// Dice's page. The shell brings the player, the header, the limits and the reality check.

import { AmountField } from "/shared/amount-field.js";
import { isTransient } from "/shared/api.js";
import { byId, fill, setAttributes } from "/shared/dom.js";
import { formatMoney, toDecimal, toMinor } from "/shared/money.js";
import { proofLink, Proofs, warnOfMismatch } from "/shared/proof.js";
import { randomHex } from "/shared/random.js";
import { formatReturn, returnOf } from "/shared/returns.js";
import { t } from "/shared/text.js";
import { stats } from "/shared/widgets.js";
import { followBalance } from "/shell/balance.js";
import { showSteps } from "/shell/help.js";
import { pendingBadge } from "/shell/payments.js";
import { RefusalNote } from "/shell/refusals.js";
import { Shell } from "/shell/shell.js";
import verifier from "./verify.js";

/** @typedef {{id: number, amount: string, under: number, roll: number, payout: string, serverSeed: string, hashedServerSeed: string, clientSeed: string, nextHashedServerSeed: string}} Roll */

const RETURN_PERCENT = 97n;

const shell = new Shell(() =>
  showSteps(t("dice.help.title"), [
    [t("dice.help.bet"), t("dice.help.betText")],
    [t("dice.roll"), t("dice.help.rollText")],
    [t("dice.help.collect"), t("dice.help.collectText", { factor: RETURN_PERCENT })],
  ]),
);
await shell.enter("dice");
followBalance(shell);

// A currency that is turned off has no terms, and the shell says so.
const { currency, terms } = shell;
const minor = (/** @type {string} */ text) => toMinor(text, currency.decimals);
const maxWin = minor(terms?.maxWinAmount ?? "0");
const under = /** @type {HTMLInputElement} */ (byId("under"));
const amount = new AmountField(t("dice.betAmount"), { onChange: render });
const refusal = new RefusalNote(shell);
const proofs = new Proofs("dice", verifier);
/** @type {Roll | null} */
let last = null;
let commitment = "";
let busy = false;

if (terms) {
  amount.configureBet(currency, terms);
  amount.show(minor(terms.defaultBetAmount));
}
fill(byId("amount"), amount.element);
byId("action").after(refusal.element);
under.addEventListener("input", render);
byId("bet").addEventListener("submit", () => canBet() && roll());
await fetchCommitment();
shell.onChange(render);
render();
await shell.reveal();

function canBet() {
  return Boolean(terms) && !busy && !shell.restrictions.forbid();
}

async function fetchCommitment() {
  commitment = (await shell.retry(() => shell.api("/api/dice/next"))).hashedServerSeed;
}

async function roll() {
  const stake = await amount.read();
  if (stake === null || busy) return;
  busy = true;
  refusal.clear();
  render();
  try {
    // Another tab may have rolled since, which uses the seed up. Not retried: a roll must not wait out a lost connection.
    commitment = (await shell.api("/api/dice/next")).hashedServerSeed;
    // Our seed is drawn after the server has sealed its own, so the server cannot pick the roll.
    const body = { amount: toDecimal(stake, currency.decimals), under: under.valueAsNumber, clientSeed: randomHex(8) };
    last = /** @type {Roll} */ (await shell.api("/api/dice/roll", { body }));
    proofs.replace(last.id, { hash: commitment, clientSeed: body.clientSeed });
    // A roll is over as soon as it has begun.
    shell.roundStarted({ roundId: last.id, amount: stake });
    shell.roundEnded({ roundId: last.id, payout: minor(last.payout) });
    commitment = last.nextHashedServerSeed;
    if (minor(last.payout) > 0n) shell.payments.expect(last.id);
    const { serverSeed, hashedServerSeed: hash, clientSeed, roll: reported } = last;
    const proof = proofs.check(last.id, { serverSeed, hash, clientSeed, reported });
    fill(byId("check"), proofLink(proof, t("dice.check"), t("dice.check")));
    warnOfMismatch(proof, t("dice.rollName", { id: String(last.id) }));
  } catch (error) {
    // A roll that got no answer may have been played, so it is never sent again.
    refusal.show(isTransient(error) ? t("dice.noAnswer") : error);
    if (isTransient(error)) await fetchCommitment();
  }
  busy = false;
  render();
}

function render() {
  const [stake, chance] = [amount.peek() ?? 0n, BigInt(under.value)];
  const full = (stake * RETURN_PERCENT) / chance;
  const win = full < maxWin ? full : maxWin;
  fill(byId("under-shown"), under.value);
  fill(
    byId("odds"),
    stats([
      [t("dice.chance"), formatReturn(chance * 10n)],
      [t("dice.pays"), formatMoney(win, currency)],
      [t("dice.returns"), stake > 0n ? formatReturn(returnOf(stake, win, chance, 100n)) : "–"],
    ]),
  );
  fill(byId("commitment"), commitment);
  // With each new seed the button means a new bet, so the tap guard makes a double tap roll once.
  setAttributes(byId("action"), { "aria-disabled": !canBet(), "data-meaning": commitment });
  if (last) renderRoll(last);
}

/** @param {Roll} roll */
function renderRoll({ id, roll, under, payout }) {
  const isWin = roll < under;
  fill(byId("roll"), roll);
  byId("roll").classList.toggle("gain", isWin);
  const words = isWin ? t("dice.won", { under, amount: formatMoney(payout, currency) }) : t("dice.lost", { under });
  fill(byId("outcome"), words, " ", shell.payments.isPending(id) && pendingBadge());
}
