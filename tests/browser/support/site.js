// A casino's own site, which frames a game.

import { once } from "node:events";
import { createServer } from "node:http";

/** Its one page frames the address in its query string, and keeps what it is told in `heard`. */
export async function openSite() {
  const server = createServer((request, response) => {
    const framed = new URL(request.url, "http://127.0.0.1").searchParams.get("game");
    response.setHeader("Content-Type", "text/html");
    response.end(
      `<link rel="icon" href="data:,"><script>heard = []; onmessage = ({ data }) => heard.push(data)</script>` +
        (framed ? `<iframe src="${encodeURI(framed)}" width="1000" height="700" allow="fullscreen"></iframe>` : ""),
    );
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  return { origin, framing: (url) => `${origin}/?game=${encodeURIComponent(url)}` };
}
