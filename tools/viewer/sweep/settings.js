// What a sweep's views share: its settings, and the slice of them that a figure shows.

/**
 * @typedef {string | number | null} LabelValue Null where a setting does not read the parameter.
 * @typedef {{name: string, index: number, values: LabelValue[], numeric: boolean}} Dimension
 *   A label in which settings differ.
 * @typedef {{index: number, seeds: number, leftOut: number, bound: boolean, labels: LabelValue[]}} Setting
 * @typedef {{settings: Setting[], names: string[], dimensions: Dimension[], indicators: string[]}} Sweep
 * @typedef {{setting: Setting, mean: number, half: ?number, n: number, estimate?: boolean}} Estimate
 */

const INDICATOR = 'indicator ';
const WORDS_WIDTH = 130;

/** @param {LabelValue} a @param {LabelValue} b */
const byValue = (a, b) => d3.ascending(typeof a, typeof b) || d3.ascending(a ?? 0, b ?? 0);

/** @type {(side: {data: Data}) => Sweep} */
const sweepOf = once(({ data }) => {
  const names = data.sets.settings.columns.slice(3);
  const settings = data.sets.settings.rows.map(([seeds, leftOut, bound, inputs, ...labels], index) => (
    { index, seeds, leftOut, bound, labels: [inputs || null, ...labels] }));
  const dimensions = names.map((name, index) => {
    const values = [...new Set(settings.map(({ labels }) => labels[index]))]
      .filter((value) => value !== null).sort(byValue);
    return { name, index, values, numeric: values.every((value) => typeof value === 'number') };
  }).filter(({ values }) => values.length > 1);
  const indicators = Object.keys(data.sets).filter((name) => name.startsWith(INDICATOR))
    .map((name) => name.slice(INDICATOR.length)).filter((name) => name !== 'hindsight_slope');
  return { settings, names, dimensions, indicators };
});

/** @param {string} text */
const capitalised = (text) => text.replace(/^[a-z]/, (first) => first.toUpperCase());

/** A name as the title of an axis. @param {string} name */
const axisTitle = (name) => ({ ...titled(name), label: capitalised(titled(name).label) });

/** @param {Dimension} dimension @param {LabelValue} value */
const labelled = ({ name }, value) => (
  name === 'policy' ? String(value) : `${name.replace(/^policy\./, '')}=${value ?? '–'}`);

/**
 * The estimates of those settings that have one.
 * @param {Panel} panel
 * @param {string} indicator
 * @param {Setting[]} settings
 * @returns {Estimate[]}
 */
function estimates(panel, indicator, settings) {
  const all = panel.data.sets[INDICATOR + indicator].rows;
  return settings.map((setting) => {
    const [mean, half, n, estimate] = all[setting.index];
    return { setting, mean, half, n, estimate };
  }).filter(({ mean }) => mean !== null);
}

/** Rounded as `hosim compare` does: the half-width to two figures. @param {Estimate} [estimate] */
function plusMinus(estimate) {
  if (!estimate) return '–';
  const { mean, half, n, setting } = estimate;
  const decimals = half && half > Math.abs(mean) * 1e-7
    ? Math.min(12, Math.max(0, 1 - Math.floor(Math.log10(half)))) : null;
  const text = decimals === null
    ? `${significant(mean)}${half === null ? '' : ' ± 0'}`
    : [mean, half ?? 0].map(d3.format(`,.${decimals}f`)).join(' ± ').replace('-', '−');
  return `${text}${n < setting.seeds ? ` (n=${n})` : ''}${estimate.estimate ? ' (est.)' : ''}`;
}

/** The ends of an interval. @param {Estimate} estimate */
const ends = ({ mean, half }) => [mean - (half ?? 0), mean + (half ?? 0)];

/** Whether the setting reads them all. @param {Setting} setting @param {Dimension[]} dimensions */
const reads = ({ labels }, ...dimensions) => dimensions.every(({ index }) => labels[index] !== null);

/** Whether it is the policy, or one of a policy's parameters. @param {Dimension} dimension */
const ofPolicy = ({ name }) => /^policy($|\.)/.test(name);

/** The values that those settings have. @param {Setting[]} settings @param {Dimension} dimension */
function valuesIn(settings, { index, values }) {
  const present = new Set(settings.map(({ labels }) => labels[index]));
  return values.filter((value) => present.has(value));
}

/** A value as text, which says if it is a bound. @param {Sweep} sweep @param {Dimension} dimension @param {LabelValue} value */
const worded = ({ settings }, { name, index }, value) => `${value ?? '–'}${
  name === 'policy' && settings.some(({ bound, labels }) => bound && labels[index] === value) ? ' (bound)' : ''}`;

/** The same for an axis, still unlike the other values. @param {Sweep} sweep @param {Dimension} dimension @param {LabelValue} value */
const tickWords = (sweep, dimension, value) => abridged(worded(sweep, dimension, value), dimension.values.map(String), WORDS_WIDTH, '12px');

/** The room that its values need as a y axis. @param {Sweep} sweep @param {Dimension} dimension */
const sideRoom = (sweep, dimension) => 34 + Math.min(
  WORDS_WIDTH, d3.max(dimension.values, (value) => textWidth(worded(sweep, dimension, value))) ?? 0);

/** A setting in words. @param {Sweep} sweep @param {Setting} setting */
const described = ({ dimensions }, { labels }) => dimensions.filter(({ index }) => labels[index] !== null)
  .map((dimension) => labelled(dimension, labels[dimension.index])).join(' ');

/**
 * The reader's choice among those dimensions, or else the first.
 * @param {Panel} panel
 * @param {string} key In the selection.
 * @param {Dimension[]} offered
 * @returns {Dimension | undefined}
 */
const chosen = (panel, key, offered) => offered.find(({ name }) => name === panel.selection[key]) ?? offered[0];

/** The reader's choice, or else the table's first in which settings differ. @param {Panel} panel @returns {string} */
function chosenIndicator(panel) {
  const { indicators, settings } = sweepOf(panel);
  const differs = (/** @type {string} */ name) => panel.data.sets[INDICATOR + name].listed
    && new Set(estimates(panel, name, settings).map(({ mean }) => mean)).size > 1;
  return indicators.find((name) => name === String(panel.selection.indicator)) ?? indicators.find(differs) ?? indicators[0];
}

/**
 * The dimensions, the best for an axis first: numbers that most settings read.
 * @param {Sweep} sweep
 */
function axesOf({ dimensions, settings }) {
  const merit = (/** @type {Dimension} */ dimension) => {
    const share = d3.mean(settings, (setting) => Number(reads(setting, dimension))) ?? 0;
    return share + (dimension.numeric && share > 0.5 ? Math.min(dimension.values.length, 3) : 0);
  };
  return [...dimensions].sort((a, b) => merit(b) - merit(a));
}

/**
 * The settings in which every dimension but the free ones has one value: the reader's, or else the
 * commonest. A setting that does not read a parameter fits any value of it.
 * @param {Panel} panel
 * @param {(Dimension | undefined)[]} free
 * @param {(setting: Setting) => boolean} [fits]
 */
function slice(panel, free, fits = () => true) {
  const sweep = sweepOf(panel);
  /** @type {{dimension: Dimension, values: LabelValue[], value: LabelValue}[]} */
  const held = [];
  let settings = sweep.settings.filter(fits);

  // In turn, so that each menu offers only what the earlier ones leave, and no slice is empty.
  for (const dimension of sweep.dimensions.filter((each) => !free.includes(each))) {
    const counts = new Map(dimension.values.map((value) => [value, 0]));
    for (const { labels } of settings) counts.set(labels[dimension.index], (counts.get(labels[dimension.index]) ?? 0) + 1);

    const values = dimension.values.filter((value) => counts.get(value));
    if (!values.length) continue;
    const value = values.find((each) => String(each) === String(panel.selection[`held.${dimension.name}`]))
      ?? values.reduce((best, each) => ((counts.get(each) ?? 0) > (counts.get(best) ?? 0) ? each : best));
    held.push({ dimension, values, value });
    settings = settings.filter(({ labels }) => [value, null].includes(labels[dimension.index]));
  }
  return {
    settings,
    /** For the legend, so that a saved figure says what was held. @type {Key[]} */
    keys: held.length ? [{ label: `for ${held.map(({ dimension, value }) => labelled(dimension, value)).join(', ')}`, colour: 'none' }] : [],
    /** @param {Nodes} tools */
    offer(tools) {
      for (const { dimension: { name }, values, value } of held.filter((each) => each.values.length > 1)) {
        menu(tools, name, values.map((each) => [each, String(each)]), value,
          (each) => panel.select({ [`held.${name}`]: each }));
      }
    },
  };
}

/**
 * The estimates in groups by one dimension, each with a look that is the same in every figure.
 * @template {Estimate} T
 * @param {T[]} points
 * @param {Dimension} [dimension]
 */
function seriesOf(points, dimension) {
  const marks = Object.keys(SHAPES), values = dimension ? [...dimension.values, null] : [null];
  const colours = SERIES.filter((colour) => colour !== COLOUR.ink); // that is a bound's
  const shaded = dimension?.numeric && dimension.values.length > colours.length;

  return values.map((value, i) => {
    const own = points.filter(({ setting }) => !dimension || setting.labels[dimension.index] === value);
    const bound = own.length > 0 && own.every(({ setting }) => setting.bound);
    const colour = shaded ? ramp(0.9 * i / (values.length - 1)) : colours[i % colours.length];
    return {
      points: own,
      bound,
      label: `${dimension ? labelled(dimension, value) : 'mean'}${bound ? ' (bound)' : ''}`,
      colour: bound ? COLOUR.ink : colour,
      mark: marks[(i + Math.floor(i / colours.length)) % marks.length],
    };
  }).filter((series) => series.points.length);
}

/** A scale that holds those intervals. @param {Estimate[]} points */
const intervalScale = (points) => roomyScale(points.flatMap(ends), points.every(({ mean }) => mean >= 0));
