import { createHash, createHmac } from "node:crypto";
import { hmacSha256, sha256 } from "../../static/shared/sha256.js";
import { expect, expectAccessible, PHONE, press, test } from "./support/fixtures.js";

test("the verifier works offline, without crypto.subtle, and notices a wrong seed", async ({
  page,
  context,
  casino,
}) => {
  await page.addInitScript(() => delete Crypto.prototype.subtle);
  await page.setViewportSize(PHONE);
  const calls = [];
  page.on("request", (request) => ["fetch", "xhr"].includes(request.resourceType()) && calls.push(request.url()));
  const hash = createHash("sha256").update("server seed").digest("hex");
  await page.goto(
    casino.url(
      `/verify#game=mines&serverSeed=server+seed&hash=${hash}&clientSeed=client+seed&nonce=1&mines=3&reported=6,16,19`,
    ),
  );
  await expect(page.getByText("19, 16, 6")).toBeVisible();
  await expect(page.getByText("The result is the one the game reported.")).toBeVisible();
  await expectAccessible(page);

  await context.setOffline(true);
  await page.getByLabel("Server seed").fill("another seed");
  await expect(page.getByText("The server seed does not match its hash.")).toBeVisible();
  await expect(page.getByText("The result differs from the one the game reported.")).toBeVisible();
  await page.getByLabel("Bombs").fill("25");
  await expect(page.getByText("Enter a whole number from 1 to 24.")).toBeVisible();
  // Chromium asks for the favicon again when the fragment changes.
  await context.setOffline(false);
  await press(page, "Monopoly");
  await page.getByLabel("Server seed").fill("server seed");
  await page.getByLabel("Client seed").fill("a|b");
  await expect(page.getByRole("img", { name: /^Die/ })).toHaveCount(20);
  expect(calls).toEqual([expect.stringContaining("/text/en.json")]);
});

test("its SHA-256 and HMAC agree with Node's at every length around the block size", () => {
  for (let length = 0; length <= 200; length++) {
    const bytes = Uint8Array.from({ length }, (_, index) => index * 151 + length);
    expect(Buffer.from(sha256(bytes))).toEqual(createHash("sha256").update(bytes).digest());
    expect(Buffer.from(hmacSha256(bytes, bytes))).toEqual(createHmac("sha256", bytes).update(bytes).digest());
  }
});
