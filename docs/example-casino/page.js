// The casino's page: its own lobby, a cashier, and a frame that it exchanges messages with.

const $ = (selector) => document.querySelector(selector);
const frame = $("iframe");
const say = (text) => ($("#status").textContent = text);

/**
 * Asks casino.js, which alone holds Croupier's key.
 * @param {string} method
 * @param {string} path
 * @param {Record<string, string>} [query]
 */
async function ask(method, path, query) {
  const search = new URLSearchParams({ player: $("#player").value, lang: $("#lang").value, ...query });
  const response = await fetch(`${path}?${search}`, { method });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function showAccount() {
  const { balance, ownWallet } = await ask("GET", "/account");
  $("#balance").textContent = balance;
  $("#transfers").hidden = ownWallet;
}

async function showLobby() {
  const games = await ask("GET", "/games");
  if ($("#lang").length === 1) $("#lang").replaceChildren(...games[0].languages.map((code) => new Option(code)));
  const cards = games.map(({ game, name, thumbnailUrl, currencies, returnToPlayer, paused }) => {
    const card = $("template").content.cloneNode(true);
    card.querySelector("img").src = thumbnailUrl;
    card.querySelector("h2").textContent = name;
    card.querySelector("p").textContent = paused ? "Paused" : `Returns ${returnToPlayer}%`;
    const [real, demo] = card.querySelectorAll("button");
    Object.assign(real, { disabled: paused || !currencies.includes("USD"), onclick: () => play({ game }) });
    Object.assign(demo, { disabled: paused, onclick: () => play({ game, demo: "yes" }) });
    return card;
  });
  $("#games").replaceChildren(...cards);
}

/** @param {Record<string, string>} launch */
async function play(launch) {
  frame.src = await ask("POST", "/launch", launch);
  showFrame(true);
  await showAccount();
}

/** @param {boolean} isShown */
function showFrame(isShown) {
  frame.hidden = !isShown;
  $("#games").style.display = isShown ? "none" : "";
  $("#invitation").hidden = true;
}

/** @param {{type: string, muted?: boolean}} message */
const tellGame = (message) => frame.hidden || frame.contentWindow.postMessage(message, new URL(frame.src).origin);
const tellMuted = () => tellGame({ type: "mute", muted: $("#mute").checked });

const FROM_GAME = {
  ready: () => (say("Good luck!"), tellMuted()),
  balance: showAccount,
  "round-started": ({ amount, currency }) => say(`You staked ${amount} ${currency}.`),
  "round-ended": ({ payout, currency }) => say(`The round paid ${payout} ${currency}.`),
  deposit: () => say("Top up above, and play on."),
  exit: () => showFrame(false),
};

addEventListener("message", ({ source, origin, data }) => {
  const isFromGame = source === frame.contentWindow && origin === new URL(frame.src).origin;
  if (isFromGame && data?.source === "croupier") FROM_GAME[data.type]?.(data);
});
addEventListener("unhandledrejection", ({ reason }) => say(reason.message));

$("#player").onchange = showAccount;
$("#lang").onchange = showLobby;
$("#mute").onchange = tellMuted;
$("#collect").onclick = () => ask("POST", "/collect").then(showAccount);
$("#deposit").onclick = async () => {
  await ask("POST", "/deposit");
  tellGame({ type: "refresh-balance" });
  await showAccount();
};

// An invitation is our inviteUrl, with the table and its currency added.
const { table, currency } = Object.fromEntries(new URLSearchParams(location.search));
history.replaceState(null, "", "/");
$("#invitation").hidden = !table;
$("#join").onclick = () => play({ game: "monopoly", table, ...(currency === "DEMO" && { demo: "yes" }) });

await Promise.all([showAccount(), showLobby()]);
