// The page is a grid of views. All scripts here are joined into one, after D3 5: this folder's
// first, then those of its subfolders. So there are no imports, and top-level names are shared.
//
// A view is one file in the folder of its kind, which calls `view`:
//
//     view({ kind: 'run', order: 50, span: 3, draw(panel) {
//       const stays = rows(panel, 'stays');      // from traces/report/figures/run/stays.sql
//       const x = d3.scaleLinear([0, 10], []), y = ...;
//       const { plot } = figure(panel, { title: 'Time of stay', sets: ['stays'],
//         x: { scale: x, label: 'Stay', unit: 's' }, y: { ... } });
//       plot.append('path')...
//     } });
//
// Text from a trace goes in by `.text()` or `.attr()` only, never as HTML.

/**
 * What traces/report/figures.h makes. `label` is a caller's name for one of two sides, and `horizon_ms`
 * a time to leave room for, in a run that is still growing. The live page's data also has a lesson's
 * `readings`, the run's `ue_count`, and whether it is `growing`.
 * @typedef {{about: string, sql: string, columns: string[], rows: any[][],
 *   thinned: ?string, more: ?string, listed?: boolean, notes?: string[]}} DataSet
 * @typedef {{kind: string, source: string, sets: Record<string, DataSet>, label?: string,
 *   horizon_ms?: number, readings?: Row[], ue_count?: number, growing?: boolean}} Data
 * @typedef {Record<string, any>} Row
 * @typedef {d3.Selection<any, any, any, any>} Nodes
 */

/**
 * Where a view draws one side's data.
 * @typedef {object} Panel
 * @property {Nodes} node An empty element. If it stays empty, it is hidden.
 * @property {number} width In the units of figures, in which 1 rem is 14.
 * @property {Data} data
 * @property {Data[]} sides All that is shown, for scales that they share.
 * @property {Row} selection What the reader chose. Sides share it, and it outlasts the data.
 *   A run's has `ue` and `t_ms`, which stand for that UE's nearest handover.
 * @property {(change: Row) => void} select Changes that, and draws the views that follow it.
 */

/**
 * @typedef {object} View
 * @property {string} kind `run`, `sweep` or `model`.
 * @property {string} [name] In words. With one, it can be the live page's leading figure.
 * @property {number} order Its place on the page.
 * @property {number | ((data: Data) => number)} span Its width, in sixths of the page. Side by side, each has a half.
 * @property {string[]} [follows] The keys of the selection that it depends on; `a` also stands for `a.b`.
 * @property {(panel: Panel) => void} draw
 */

/** @type {View[]} */
const VIEWS = [];
/** @type {WeakMap<Element, {selection: Row, sides: Data[]}>} */
const SHOWN = new WeakMap();
/** @type {WeakMap<DataSet, Row[]>} */
const ROWS = new WeakMap();

/** @param {View} definition */
function view(definition) {
  VIEWS.push(definition);
  VIEWS.sort((a, b) => a.order - b.order);
}

/**
 * A data set's rows as objects, which are the same ones on each call.
 * @param {{data: Data}} panel
 * @param {string} name
 * @returns {Row[]}
 */
function rows({ data }, name) {
  const set = data.sets[name];
  const objects = ROWS.get(set) ?? set.rows.map((values) => {
    const row = /** @type {Row} */ ({});
    set.columns.forEach((column, i) => { row[column] = values[i]; });
    return row;
  });
  ROWS.set(set, objects);
  return objects;
}

/**
 * A function of a panel's data that is worked out once.
 * @template T
 * @param {(side: {data: Data}) => T} work
 * @returns {(side: {data: Data}) => T}
 */
function once(work) {
  const known = new WeakMap();
  return ({ data }) => known.get(data) ?? known.set(data, work({ data })).get(data);
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
function groupsOf(items, keyOf) {
  const groups = /** @type {Map<K, T[]>} */ (new Map());
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/**
 * Draws the data in `root`, or two runs side by side. Call it again with new data: the selection
 * stays, and so does the keyboard's focus, on the element with the same `data-key`.
 * @param {Element} root The page's `main`.
 * @param {Data | Data[]} data
 * @param {Row} [change] To the selection.
 * @param {Set<Element>} [spared] Panels that stay as they are for now.
 */
function show(root, data, change = {}, spared = new Set()) {
  const sides = [data].flat();
  const selection = Object.assign(SHOWN.get(root)?.selection ?? {}, change);
  const places = VIEWS.filter(({ kind }) => kind === sides[0].kind)
    .flatMap((each) => sides.map((side) => ({ each, side })));
  const nodes = d3.select(root).selectAll('.panel').data(places).join('section')
    .attr('class', 'panel').style('--span', ({ each: { span }, side }) => (
      sides.length > 1 ? 3 : typeof span === 'number' ? span : span(side)))
    .nodes().map((node) => /** @type {HTMLElement} */ (node));

  /** @param {(each: View, node: Element) => boolean | undefined} stale */
  function draw(stale) {
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    const home = nodes.find((node) => node.contains(focused));
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const sixth = (root.clientWidth / rem + 0.8) / 6, narrow = window.innerWidth <= 900;

    places.forEach(({ each, side }, i) => {
      if (!stale(each, nodes[i])) return;
      const span = narrow ? 6 : Number(nodes[i].style.getPropertyValue('--span'));
      const width = Math.max(320, Math.round(14 * (span * sixth - 2.75)));
      nodes[i].replaceChildren();
      each.draw({ node: d3.select(nodes[i]), width, data: side, sides, selection, select });
    });
    if (home && !focused.isConnected) {
      const twin = home.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? '')}"]`);
      /** @type {?HTMLElement} */ (twin)?.focus({ preventScroll: true });
    }
  }

  /** @param {Row} chosen */
  function select(chosen) {
    Object.assign(selection, chosen);
    draw((each) => Object.keys(chosen).some((key) => each.follows?.includes(key.split('.')[0])));
    root.dispatchEvent(new CustomEvent('choose', { detail: selection }));
  }

  if (!SHOWN.has(root)) {
    window.addEventListener('resize', () => show(root, SHOWN.get(root)?.sides ?? sides));
  }
  SHOWN.set(root, { selection, sides });
  draw((_, node) => !spared.has(node));
}

document.addEventListener('DOMContentLoaded', () => {
  const data = JSON.parse(d3.select('#data').text());
  if (!data) return;
  document.title = `${data.source} · hosim`;
  const root = /** @type {Element} */ (document.querySelector('main'));
  const follow = () => {
    const earlier = Object.keys(SHOWN.get(root)?.selection ?? {}).map((key) => [key, undefined]);
    show(root, data, { ...Object.fromEntries(earlier), ...linkedSelection() });
  };
  root.addEventListener('choose', (event) => window.history.replaceState(null, '', linkTo(/** @type {CustomEvent} */ (event).detail)));
  window.addEventListener('hashchange', follow);
  follow();
});
