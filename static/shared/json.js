// Some protocols send money as JSON numbers, which JSON.parse would round to the nearest float.

const EXACT_KEYS = new Set(
  `amount amountChange balance betAmount currentMoney maxBetAmount minBetAmount playerMoney poolAmt price rent
  rentAmount rewardAmount sellPrice totalGreenBets totalPurpleBets totalRedBets win winAmount winMultiplier winSum
  winnerReward worth`.split(/\s+/),
);

/** Any string, and the number after it if it is that number's key. */
const STRING_AND_NUMBER = /"((?:[^"\\]|\\.)*)"(?:\s*:\s*(-?\d[\d.eE+-]*))?/g;

/**
 * As JSON.parse, but every amount of money comes out as a string, digit for digit.
 * @param {string} text
 * @returns {any}
 */
export function parseJson(text) {
  return JSON.parse(
    text.replace(STRING_AND_NUMBER, (match, key, number) =>
      number && EXACT_KEYS.has(key) ? `"${key}":"${number}"` : match,
    ),
  );
}
