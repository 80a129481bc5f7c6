import { expect, test } from "@playwright/test";
import { parseJson } from "../../static/shared/json.js";
import { formatAmount, formatShort, multiply, readTypedAmount, toDecimal, toMinor } from "../../static/shared/money.js";

const USD = { code: "USD", decimals: 2 };
const JPY = { code: "JPY", decimals: 0 };
const BTC = { code: "BTC", decimals: 8 };

test("typed amounts are read, questioned or refused", () => {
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
    for (const text of texts) expect(readTypedAmount(text, currency), text).toEqual(reading);
});

test("amounts keep every digit from the wire to the screen", () => {
  const { amount, winAmount, note, id } = parseJson(
    '{"amount":12345678901.23456789,"winAmount": 1e-8,"note":"\\"amount\\":1","id":7}',
  );
  expect([note, id]).toEqual(['"amount":1', 7]);
  expect(toDecimal(toMinor(amount, 8), 8)).toBe("12345678901.23456789");
  expect(toMinor(winAmount, 8)).toBe(1n);
  expect(formatAmount("-1234.5", 2)).toBe("−1\u00a0234.50");
  expect([formatShort("200", 2), formatShort("200", 0), formatShort("0", 2)]).toEqual(["200", "200", "0"]);
  expect(multiply(50n, "1.07")).toBe(53n);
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
  expect(toMinor(parseJson("12"), 2)).toBe(1200n);
  for (const float of [0.1, 2 ** 53]) expect(() => toMinor(float, 2)).toThrow("not an exact amount");
  for (const text of ["1.2.3", "1.", "[1e]"]) expect(() => parseJson(text)).toThrow();
});
