// Dice's page. The shell brings the player, the header, the limits and the reality check.

import { AmountField } from "/shared/amount-field.js";
import { isTransient } from "/shared/api.js";
import { byId, fill, setAttributes } from "/shared/dom.js";
import { formatMoney, toDecimal, toMinor } from "/shared/money.js";
import { proofLink, Proofs, warnOfMismatch } from "/shared/proof.js";
import { randomHex } from "/shared/random.js";
import { formatReturn, returnOf } from "/shared/returns.js";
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
  showSteps("How to play", [
    ["Set your bet and your number", "A lower number wins less often, and pays more."],
    ["Roll", "The roll is from 0 to 99, and wins if it is under your number."],
    ["Collect", `A win pays your bet times ${RETURN_PERCENT}, divided by your number and rounded down, up to the maximum win.`],
  ]),
);
await shell.enter("dice");
followBalance(shell);

const { currency } = shell;
const minor = (/** @type {string} */ text) => toMinor(text, currency.decimals);
// A currency that is turned off has no terms, and the shell says so.
const terms = shell.site.currencies.find(({ code }) => code === currency.code);
const maxWin = minor(terms?.maxWinAmount ?? "0");
const under = /** @type {HTMLInputElement} */ (byId("under"));
const amount = new AmountField("Bet amount", { onChange: render });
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
byId("bet").addEventListener("submit", (event) => {
  event.preventDefault();
  if (canBet()) roll();
});
await fetchCommitment();
shell.onChange(render);
render();
shell.reveal();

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
    commitment = last.nextHashedServerSeed;
    if (minor(last.payout) > 0n) shell.payments.expect(last.id);
    const { serverSeed, hashedServerSeed: hash, clientSeed, roll: reported } = last;
    const proof = proofs.check(last.id, { serverSeed, hash, clientSeed, reported });
    fill(byId("check"), proofLink(proof, "Check this roll", "Check this roll"));
    warnOfMismatch(proof, `Roll ${last.id}`);
  } catch (error) {
    // A roll that got no answer may have been played, so it is never sent again.
    refusal.show(isTransient(error) ? "No answer came. If the roll was played, it is in My transactions." : error);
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
      ["Chance", `${under.value}%`],
      ["A win pays", formatMoney(win, currency)],
      ["Returns", stake > 0n ? formatReturn(returnOf(stake, win, chance, 100n)) : "–"],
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
  const words = isWin ? `Under ${under}. It pays ${formatMoney(payout, currency)}. ` : `Not under ${under}. The bet is lost.`;
  fill(byId("outcome"), words, shell.payments.isPending(id) && pendingBadge());
}
