// What Safari 15 lacks, and errors in our own code.

import { expect, expectBalance, fromMenu, press, test } from "./support/fixtures.js";

test("without the browser's dialogs and popovers, a dialog keeps the focus and a toast lies above it", async ({ page, casino }) => {
  await page.addInitScript(() => {
    for (const name of ["showModal", "close"]) delete HTMLDialogElement.prototype[name];
    for (const name of ["showPopover", "togglePopover", "inert"]) delete HTMLElement.prototype[name];
  });
  await page.goto(casino.url("/mines"));
  await fromMenu(page, "Limits and breaks");
  await press(page, "Save limits");
  const isOnTop = (toast) => {
    const { x, y, width, height } = toast.getBoundingClientRect();
    toast.style.pointerEvents = "auto";
    return document.elementFromPoint(x + width / 2, y + height / 2) === toast;
  };
  expect(await page.getByText("Nothing has changed.").evaluate(isOnTop)).toBe(true);
  await page.getByRole("button", { name: "Exclude me" }).press("Tab");
  await expect(page.getByRole("button", { name: "Close" })).toBeFocused();
  await page.keyboard.press("Shift+Tab");
  await expect(page.getByRole("button", { name: "Exclude me" })).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByRole("button", { name: "Menu" })).toBeFocused();
});

const MISSING = {
  "a request": () => delete window.Request,
  "a socket's handler": () => delete WebSocket.prototype.send,
};

for (const [where, remove] of Object.entries(MISSING)) {
  test(`an error in ${where} is not shown as a lost connection`, async ({ page, casino, watch }) => {
    watch.allow(/is not (defined|a function)/);
    await page.goto(casino.url("/mines"));
    await expectBalance(page, "10 000.00");
    await page.addInitScript(remove);
    await page.reload();
    await expect(page.getByText("Something went wrong on this page.")).toBeVisible();
    await expect(page.getByText("Reconnecting…")).toHaveCount(0);
  });
}
