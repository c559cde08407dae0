// Reads a run's page as a person would: its texts, and each mark's place by the ticks of the axes.
'use strict';

/**
 * @typedef {{kind: string, tip: string, tips: string[], texts: string[], x: number, y: number, points: number[][]}} Mark
 *   `x` and `y` are where it is moved to, and `points` the corners of its path.
 * @typedef {{title: string, note: string, keys: string[], marks: Mark[], per_pixel: number[]}} Figure
 * @typedef {{row: string[], numbers: string[][], figures: Figure[], text: string, broken: boolean}} Reading
 */

/** In the page. @returns {Reading} */
function readPage() {
  const all = (/** @type {ParentNode} */ parent, /** @type {string} */ selector) => [...parent.querySelectorAll(selector)];
  const texts = (/** @type {ParentNode} */ parent, /** @type {string} */ selector) => all(parent, selector).map((node) => node.textContent ?? '');
  const moved = (/** @type {Element} */ node) => (/translate\(([^,]+),([^)]+)\)/.exec(node.getAttribute('transform') ?? '') ?? [0, 0, 0]).slice(1).map(Number);

  const figures = all(document, 'figure').map((figure) => {
    const [x, y] = ['y2', 'x2'].map((across, side) => {
      const ticks = all(figure, `.tick:has(line[${across}])`).map((tick) => [moved(tick)[side] - 0.5, parseFloat((tick.textContent ?? '').replace('−', '-').replaceAll(',', ''))]);
      const [[from, low], [to, high]] = ticks.length > 1 ? [ticks[0], ticks[ticks.length - 1]] : [[0, NaN], [1, NaN]];
      return (/** @type {number} */ pixel) => low + (pixel - from) * (high - low) / (to - from);
    });
    const marks = all(figure, 'svg [class]:not(.tick, .domain, .key, .axis-label)').map((node) => {
      let [left, top] = [0, 0];
      const points = [...(node.getAttribute('d') ?? '').matchAll(/([MLHV])([-\d.e]+)(?:,([-\d.e]+))?/g)].map(([, order, one, two]) => {
        [left, top] = [order === 'V' ? left : Number(one), order === 'H' ? top : Number(two ?? one)];
        return [x(left), y(top)];
      });
      const tip = node.querySelector('title')?.textContent ?? node.getAttribute('aria-label') ?? '';
      return { kind: node.classList[0], tip, tips: texts(node, 'title'), texts: texts(node, 'text'), x: x(moved(node)[0]), y: y(moved(node)[1]), points };
    });
    return {
      title: figure.querySelector('svg')?.getAttribute('aria-label') ?? '', note: texts(figure, '.note').join(' '), keys: texts(figure, '.key'),
      marks, per_pixel: [x(1) - x(0), y(0) - y(1)],
    };
  });
  return {
    row: texts(document, 'tr[aria-current=true] td'), numbers: all(document, '.numbers div').map((each) => texts(each, 'dt, dd')), figures,
    text: texts(document, '.note, .limit').join('\n'), broken: all(document, 'svg, .note, td, dd').some((node) => /NaN|undefined|Infinity/.test(node.outerHTML)),
  };
}

/**
 * As JSON, since Playwright is slow to hand over so many values.
 * @param {import('playwright-core').Page} page
 * @returns {Promise<Reading>}
 */
const read = async (page) => JSON.parse(await page.evaluate(`JSON.stringify((${readPage})())`));

/** @param {string} text */
const value = (text) => parseFloat(text.replace('−', '-').replaceAll(',', ''));

/**
 * The number after those words in a caption; null if it lacks them.
 * @param {string} text
 * @param {string} words
 */
const stated = (text, words) => (text.includes(`${words}: `) ? value(text.split(`${words}: `)[1]) : null);

/**
 * @param {Figure | undefined} figure
 * @param {string} kind
 */
const marksOf = (figure, kind) => figure?.marks.filter((mark) => mark.kind === kind) ?? [];

/**
 * Where the rows of a kind are drawn: as marks of their own, or as dots.
 * @param {Figure | undefined} figure
 * @param {string} kind
 */
const placesOf = (figure, kind) => [...marksOf(figure, kind).map(({ x, y }) => [x, y]), ...marksOf(figure, `${kind}s`).flatMap(({ points }) => points)];

module.exports = { read, value, stated, marksOf, placesOf };
