// A report keeps the reader's choices after the # of its address, so a reload or a link restores them.

/** @param {Row} selection */
const linkTo = (selection) => `#${new URLSearchParams(Object.entries(selection).filter(([, value]) => ['string', 'number'].includes(typeof value)))}`;

/**
 * The selection in the page's address. Anyone can type one, so a view checks a name before it uses it.
 * @returns {Row}
 */
function linkedSelection() {
  const entries = [...new URLSearchParams(window.location.hash.slice(1))].map(([key, text]) => {
    const counts = /^(ue|source|target|page|pair|coverage)$|_ms$/.test(key) && !key.includes('.'), value = text ? Number(text) : NaN;
    if (counts) return [key, value >= 0 && (value < Infinity || key === 'window_ms') ? value : undefined];
    return [key, String(value) === text ? value : text];
  });
  return Object.fromEntries(entries);
}
