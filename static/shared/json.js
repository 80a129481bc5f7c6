// Some protocols send money as JSON numbers, which JSON.parse would round to the nearest float.

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d+)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;

/**
 * As JSON.parse, but it never makes a float, whatever the field. A plain integer that JavaScript holds exactly is a
 * number. Every other number comes out as its text, digit for digit.
 * @param {string} text
 * @returns {any}
 */
export const parseJson = (text) =>
  JSON.parse(
    text.replace(STRING_OR_NUMBER, (token, whole) =>
      !whole || (token === whole && Number.isSafeInteger(Number(whole))) ? token : `"${token}"`,
    ),
  );
