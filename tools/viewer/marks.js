// Marks, scales and names that views of several kinds share.

/**
 * A number as text, to that many figures, or whole if it has more; a dash for NULL.
 * @param {?number} value
 */
const significant = (value, figures = 4) => number(
  value, value ? Math.min(12, Math.max(0, figures - 1 - Math.floor(Math.log10(Math.abs(value))))) : 0);

/** The colour of text on that background. @param {string} colour */
const inkOn = (colour) => (d3.lab(colour).l > 55 ? 'black' : 'white');

/**
 * A linear scale with a little room around those values, which does not pass 0 for its own sake.
 * @param {number[]} values
 * @param {boolean} positive Whether to cut off what is below 0.
 */
function roomyScale(values, positive) {
  const [low = 0, high = 1] = d3.extent(values);
  const from = positive ? Math.max(low, 0) : low;
  const room = (high - from) * 0.06 || Math.abs(high) * 0.1 || 1;
  return d3.scaleLinear().domain([positive && from < room ? -room / 2 : from - room, high + room]);
}

/**
 * A mark for each point, which names it under the pointer.
 * @template T
 * @param {Nodes} group
 * @param {T[]} points
 * @param {(point: T) => number[]} place
 * @param {{colour: string, mark: string}} look
 * @param {(point: T) => string} tip
 */
function dots(group, points, place, { colour, mark }, tip) {
  group.append('g').attr('fill', colour).attr('stroke', 'white').attr('stroke-width', 0.7)
    .selectAll('path').data(points).join('path').attr('class', 'point').attr('d', shape(mark, points.length > 40 ? 22 : 64))
    .attr('transform', (point) => `translate(${place(point)})`).append('title').text(tip);
}

/**
 * A menu of names, if there is a choice.
 * @param {Panel} panel
 * @param {Nodes} tools
 * @param {string} label
 * @param {string} key In the selection.
 * @param {string[]} names
 * @param {string} current
 */
function nameMenu(panel, tools, label, key, names, current) {
  if (names.length < 2) return;
  menu(tools, label, names.map((name) => [name, name]), current, (name) => panel.select({ [key]: name }));
}

/** @type {Record<string, string>} */
const UNITS = {
  ms: 'ms', s: 's', db: 'dB', dbm: 'dBm', mbps: 'Mbit/s', mbit: 'Mbit', kmh: 'km/h', mps: 'm/s', m: 'm',
  mhz: 'MHz', deg: 'degrees', db_s: 'dB/s', kb: 'kB', percent: '%',
};

/** A name in words, with the unit that its ending gives. @param {string} name */
function titled(name) {
  if (!/^[a-z][\w.]*$/.test(name)) return { label: name };
  const [, stem, ending] = new RegExp(`^(?:policy\\.)?(.+?)(?:_(${Object.keys(UNITS).join('|')}))?$`).exec(name) ?? [];
  const label = stem.replace(/[._]/g, ' ').replace('ping pong', 'ping-pong')
    .replace(/\b(ttt|f1|sinr|rsrp|rsrq|isd|auc|ue|t3\d\d)\b/g, (short) => short.toUpperCase());
  return { label, unit: UNITS[ending] };
}

/**
 * A lane of stays in cells, 20 high. One that is too narrow for its label is named under the pointer only.
 * @param {Nodes} plot
 * @param {number} top
 * @param {{from: number, to: number, colour: string, name: string, label: (room: number) => string}[]} stays
 */
function drawStays(plot, top, stays) {
  const each = plot.append('g').selectAll('g').data(stays).join('g').attr('class', 'stay').attr('transform', ({ from }) => `translate(${from},${top})`);
  each.append('rect').attr('width', ({ from, to }) => to - from).attr('height', 20).attr('fill', ({ colour }) => d3.interpolateRgb(colour, 'white')(0.45));
  each.append('title').text(({ name }) => name);
  each.filter(({ from, to }) => to - from > 7).append('text').attr('x', ({ from, to }) => (to - from) / 2).attr('y', 14)
    .attr('text-anchor', 'middle').attr('font-size', 12)
    .text(({ from, to, label }) => [label(to - from)].find((text) => textWidth(text, '12px') < to - from) ?? '');
}
