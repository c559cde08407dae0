// Fitting words into the room that a figure has for them.

const FONT = 'Helvetica, Arial, sans-serif';
const RULER = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));

/** @param {string} text */
function textWidth(text, font = '13px') {
  if (RULER.font !== `${font} ${FONT}`) RULER.font = `${font} ${FONT}`;
  return RULER.measureText(text).width;
}

/**
 * The text, cut short if it is wider than that.
 * @param {string} text
 * @param {number} width
 */
function fitted(text, width, font = '13px') {
  let kept = text.slice(0, 300);
  if (textWidth(kept, font) <= width) return kept;
  while (kept && textWidth(`${kept}…`, font) > width) kept = kept.slice(0, -1);
  return `${kept}…`;
}

/**
 * A name in that width, which keeps the places where it differs from the others and never splits a
 * number. If those alone are too wide, so is the result.
 * @param {string} name
 * @param {string[]} others
 * @param {number} width
 */
function abridged(name, others, width, font = '13px') {
  if (textWidth(name, font) <= width) return name;
  const split = (/** @type {string} */ text) => text.match(/\d{1,12}|./gsu) ?? [], parts = split(name);
  const forks = [...new Set(others.map((other) => {
    const theirs = split(other);
    return parts.findIndex((part, i) => part !== theirs[i]);
  }))].filter((i) => i >= 0);
  const distances = parts.map((_, i) => d3.min(forks, (fork) => Math.abs(fork - i)) ?? i);
  const keeping = (/** @type {number} */ reach) => parts
    .map((part, i) => (distances[i] <= reach ? part : '…')).join('').replace(/…+/g, '…');
  let reach = 0;
  while (reach < parts.length && textWidth(keeping(reach + 1), font) <= width) reach++;
  return keeping(reach);
}

/**
 * The text in lines of that width. A word is split only if it is longer than a line.
 * @param {string} text
 * @param {number} width
 */
function wrapped(text, width, font = '13px') {
  const wide = (/** @type {string} */ part) => textWidth(part.trimEnd(), font) > width, lines = [''];
  if (!wide(text)) return [text];
  for (const part of (text.match(/\S+\s*/g) ?? []).flatMap((word) => (wide(word) ? [...word] : [word]))) {
    if (wide(lines[lines.length - 1] + part)) lines.push(part);
    else lines[lines.length - 1] += part;
  }
  return lines;
}
