// The money module follows the page's language, so these run in a page.

import { parseJson } from "../../static/shared/json.js";
import { expect, test } from "./support/fixtures.js";

const USD = { code: "USD", decimals: 2 };
const JPY = { code: "JPY", decimals: 0 };
const BTC = { code: "BTC", decimals: 8 };

/** Gives a function that calls one of money.js's. */
async function moneyIn(page, casino, language) {
  await page.goto(casino.url(`/verify?lang=${language}`));
  return (name, ...values) => page.evaluate(async ([called, args]) => (await import("/shared/money.js"))[called](...args), [name, values]);
}

test("typed amounts are read, questioned or refused", async ({ page, casino }) => {
  const money = await moneyIn(page, casino, "en");
  const cases = [
    [USD, { amount: 150n }, ["1,5", " 1.50 ", "1.5", "$1.50", "1,50 usd", "１．５", "1.5000"]],
    [USD, { amount: 250n }, ["٢٫٥", "٢٫٥٠٠", "۲٫۵", "२.५", "২,৫"]],
    [USD, { amount: 123_400n }, ["١٬٢٣٤", "١٬٢٣٤٫٠"]],
    [USD, { amount: 50n }, [".5", ",5", "0,500"]],
    [USD, { amount: 100n }, ["1", "1.", "01"]],
    [USD, { amount: 123_450n }, ["1,234.50", "1.234,50", "1 234,5", "1\u00a0234.50", "1'234.50"]],
    [USD, { amount: 100_000_000n }, ["1,000,000", "1.000.000", "10,00,000"]],
    [USD, { candidates: [150n, 150_000n] }, ["1,500", "1.500"]],
    [USD, { candidates: [100_500n] }, ["1.005"]],
    [USD, { error: "USD has at most 2 decimal places." }, ["0.005", "1.0051"]],
    [USD, { error: "The amount cannot be negative." }, ["-1"]],
    [USD, { error: "Enter an amount." }, ["", "  "]],
    [
      USD,
      { error: "Enter the amount in digits, such as 25 or 1.50." },
      ["abc", ".", "1e3", "1,2,3", "1 5", "1.2.3", "12,34.5"],
    ],
    [JPY, { error: "JPY has no decimal places." }, ["1.5"]],
    [JPY, { candidates: [1500n] }, ["1,500"]],
    [BTC, { amount: 150_000_000n }, ["1.500"]],
    [BTC, { amount: 1n }, ["0,00000001"]],
  ];
  for (const [currency, reading, texts] of cases)
    for (const text of texts) expect(await money("readTypedAmount", text, currency), text).toEqual(reading);

  const portuguese = await moneyIn(page, casino, "pt");
  expect(await portuguese("readTypedAmount", "1,500", BTC)).toEqual({ amount: 150_000_000n });
  expect(await portuguese("readTypedAmount", "1.500", BTC)).toEqual({ candidates: [150_000_000n, 150_000_000_000n] });
  expect(await portuguese("readTypedAmount", "1.500", USD)).toEqual({ candidates: [150n, 150_000n] });
});

test("what a field or a preset shows reads back as the same amount, in every language", async ({ page, casino }) => {
  const SHOWN = { en: "1\u00a0234\u00a0567.50", hi: "12,34,567.50", ru: "1\u00a0234\u00a0567,50", ar: "1,234,567.50" };
  for (const language of ["en", "hi", "pt", "es", "ru", "tr", "id", "ar"]) {
    const money = await moneyIn(page, casino, language);
    expect(await money("formatAmount", "1234567.5", 2), language).toBe(SHOWN[language] ?? "1.234.567,50");
    const misread = await page.evaluate(async () => {
      const { formatShort, formatTyped, readTypedAmount } = await import("/shared/money.js");
      const amounts = [1n, 1000n, 1125n, 1500n, 100_000n, 112_500_000n, 10n ** 11n, 1_234_567_890_123_456_789n];
      return [0, 2, 3, 8].flatMap((decimals) =>
        amounts.flatMap((amount) =>
          [formatTyped(amount, decimals), formatShort(amount, decimals)].filter(
            (text) => readTypedAmount(text, { code: "XXX", decimals }).amount !== amount,
          ),
        ),
      );
    });
    expect(misread, language).toEqual([]);
  }
});

test("amounts keep every digit from the wire to the screen", async ({ page, casino }) => {
  const money = await moneyIn(page, casino, "en");
  const { amount, winAmount, note, id } = parseJson(
    '{"amount":12345678901.23456789,"winAmount": 1e-8,"note":"\\"amount\\":1","id":7}',
  );
  expect([note, id]).toEqual(['"amount":1', 7]);
  expect(await money("toDecimal", await money("toMinor", amount, 8), 8)).toBe("12345678901.23456789");
  expect(await money("formatAmount", amount, 8)).toBe("12\u00a0345\u00a0678\u00a0901.23456789");
  expect(await money("toMinor", winAmount, 8)).toBe(1n);
  expect(await money("formatAmount", "-1234.5", 2)).toBe("−1\u00a0234.50");
  for (const [whole, decimals] of [["200", 2], ["200", 0], ["0", 2]]) expect(await money("formatShort", whole, decimals)).toBe(whole);
  expect(await money("multiply", 50n, "1.07")).toBe(53n);
  expect(await money("toMinor", parseJson("12"), 2)).toBe(1200n);
  for (const float of [0.1, 2 ** 53]) await expect(money("toMinor", float, 2)).rejects.toThrow("not an exact amount");
});

test("no number arrives as a float, whatever its field is called", () => {
  const cases = [
    ["0", 0],
    ["-12", -12],
    ["9007199254740991", Number.MAX_SAFE_INTEGER],
    ...["9007199254740993", "-9007199254740993", "0.1", "-0.30", "5.0", "1E+2", "92233720368.54775807"].map((text) => [text, text]),
  ];
  for (const [wire, value] of cases) {
    expect(parseJson(wire)).toBe(value);
    expect(parseJson(`{"unheardOf": ${wire}, "1.5": [[${wire},${wire}], "\\\\", "2.5"]}`)).toEqual({
      unheardOf: value,
      1.5: [[value, value], "\\", "2.5"],
    });
  }
  for (const text of ["1.2.3", "1.", "[1e]"]) expect(() => parseJson(text)).toThrow();
});
