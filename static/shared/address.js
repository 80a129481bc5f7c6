/**
 * Edits the query of the page's address, without a reload or a new entry in the history.
 * @param {Record<string, string | null>} change null takes a parameter out
 */
export function changeAddress(change) {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(change)) {
    if (value === null) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  history.replaceState(history.state, "", url);
}
