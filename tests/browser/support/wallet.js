// A casino that plays on the operator's wallet.

import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Wallet } from "../../../docs/example-casino/wallet.js";

/**
 * Each of `users` has 1000 USD, and the token `<user>-token`. What `fault` returns for a call is sent in place of
 * the wallet's reply.
 */
export async function withWallet(openCasino, { users = ["alice"], fault = () => null, settings } = {}) {
  const wallet = new Wallet(Object.fromEntries(users.map((user) => [user, 100_000n])));
  for (const user of users) wallet.openSession(`${user}-token`, user);
  const platform = createServer(async (request, response) => {
    const body = await buffer(request);
    const reply = fault(JSON.parse(body)) || wallet.answer(body, request.headers["x-request-sign"], "secret");
    response.end(JSON.stringify(reply));
  });
  await once(platform.listen(0, "127.0.0.1").unref(), "listening");
  const operator = crypto.randomUUID();
  const casino = await openCasino({
    OPERATOR__ID: operator,
    WALLET__CALLBACK_URL: `http://127.0.0.1:${platform.address().port}/`,
    WALLET__CALLBACK_SECRET: "secret",
    ...settings,
  });
  return {
    casino,
    wallet,
    link: (game, user) => casino.url(`/${game}?operator=${operator}&authToken=${user}-token&currency=USD`),
    tokenOf: (user) =>
      casino.call("POST", "/api/auth", { operator, auth_token: `${user}-token`, currency: "USD", game_mode: "color" }),
  };
}
