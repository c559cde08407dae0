// The frame of every figure. Its title, legend and axes are in the SVG.

/**
 * @typedef {object} Axis
 * @property {any} scale Any D3 scale with its domain set; `figure` sets its range.
 * @property {string} label
 * @property {string} [unit]
 * @property {any[]} [ticks]
 * @property {(value: any) => string} [format]
 *
 * @typedef {object} Key An entry of a legend.
 * @property {string} label
 * @property {string} colour
 * @property {string} [mark] `line` (the default), `dash`, `box`, or a name in SHAPES.
 * @property {boolean} [apart] Whether it starts a line.
 * @property {number} [opacity]
 * @property {string} [dash] Another pattern for `dash`.
 *
 * @typedef {object} Frame
 * @property {string} title
 * @property {string[]} sets The data sets behind it, for their SQL and what they leave out.
 * @property {string[]} [limiting] Those of them whose limits it should state, if not all.
 * @property {Axis} [x]
 * @property {Axis} [y]
 * @property {Key[]} [legend]
 * @property {number} [height] Of the plot alone.
 * @property {number} [left] Room for the labels of the y axis.
 * @property {number} [right]
 * @property {number} [lanes] How much of the plot's foot the y axis leaves free.
 * @property {string} [note] A caption.
 */

/** @type {Record<string, d3.SymbolType>} */
const SHAPES = {
  circle: d3.symbolCircle, square: d3.symbolSquare, triangle: d3.symbolTriangle,
  diamond: d3.symbolDiamond, cross: d3.symbolCross, star: d3.symbolStar,
};
let clipCount = 0;

/** The path of a shape about the origin. @param {string} name */
const shape = (name, area = 60) => d3.symbol().type(SHAPES[name]).size(area)() ?? '';

/**
 * Fills a text element with lines, the first at its own y.
 * @param {Nodes} text
 * @param {string[]} lines
 */
const setLines = (text, lines) => text.selectAll('tspan').data(lines).join('tspan')
  .attr('x', 0).attr('dy', (_, i) => (i ? 18 : 0)).text((line) => line);

/**
 * @param {Nodes} svg
 * @param {Key[]} keys
 * @param {number} width
 * @param {number} top
 * @returns {number} The y below it.
 */
function drawLegend(svg, keys, width, top) {
  let x = 0, y = top + 18;
  for (const { label, colour, mark = 'line', opacity = 1, dash = '5 3', apart } of keys) {
    const lines = wrapped(label, width - 30), room = 24 + textWidth(label);
    if (x && (apart || x + room > width)) [x, y] = [0, y + 18];
    const key = svg.append('g').attr('class', 'key').attr('transform', `translate(${x + 10},${y})`);
    const sign = key.append('path').attr('opacity', opacity);
    if (mark === 'box') sign.attr('d', 'M-8,-6h16v12h-16z').attr('fill', colour);
    else if (mark in SHAPES) sign.attr('d', shape(mark)).attr('fill', colour);
    else stroke(sign.attr('d', 'M-9,0h18'), colour, mark === 'dash' ? 1.5 : 2.5).attr('stroke-dasharray', mark === 'dash' ? dash : null);
    setLines(key.append('text').attr('transform', 'translate(14,4.5)'), lines);
    y += 18 * (lines.length - 1);
    x += room + 14;
  }
  return keys.length ? y + 18 : top + 14;
}

/**
 * Makes lines of those paths.
 * @param {Nodes} paths
 * @param {any} colour A value, or a function of the datum.
 */
function stroke(paths, colour, width = 1.5) {
  return paths.attr('fill', 'none').attr('stroke', colour).attr('stroke-width', width).attr('stroke-linejoin', 'round');
}

/**
 * @param {Nodes} area
 * @param {Axis} axis
 * @param {boolean} upright
 * @param {{width: number, height: number, left: number}} box
 */
function drawAxis(area, { scale, label, unit, ticks, format }, upright, { width, height, left }) {
  const banded = 'bandwidth' in scale;
  scale.range(upright && !banded ? [height, 0] : [0, upright ? height : width]);

  const axis = (upright ? d3.axisLeft(scale) : d3.axisBottom(scale))
    .ticks(upright ? height / 45 : width / 85, 'base' in scale ? ',~g' : undefined)
    .tickSizeInner(banded ? 0 : -(upright ? width : height)).tickSizeOuter(0).tickPadding(7);
  if (ticks) axis.tickValues(ticks);
  if (format) axis.tickFormat(format);

  const group = area.append('g').attr('transform', `translate(0,${upright ? 0 : height})`).call(axis)
    .attr('font-size', 12).attr('font-family', null).attr('color', COLOUR.ink);
  group.selectAll('line').attr('stroke', COLOUR.faint);
  group.select('.domain').attr('stroke', COLOUR.grey);
  if (!banded) group.selectAll('text').nodes().forEach((node) => d3.select(node).text(d3.select(node).text().replace(/^-/, '−')));
  area.append('text').attr('class', 'axis-label').attr('text-anchor', 'middle')
    .attr('transform', upright ? `translate(${13 - left},${height / 2}) rotate(-90)` : `translate(${width / 2},${height + 38})`)
    .text(unit ? `${label} (${unit})` : label);
}

/**
 * Adds a figure to the panel. Draw in `plot`, which is clipped to `width` by `height`, or in `over`,
 * which is not; use attributes and not CSS. `tools` is the row of buttons, for more controls.
 * @param {Panel} panel
 * @param {Frame} frame
 */
function figure(panel, { title, sets, limiting, x, y, legend = [], height = 240, left = y ? 58 : 8, right = 16, lanes = 0, note }) {
  const holder = panel.node.append('figure');
  const svg = holder.append('svg').attr('role', 'img').attr('aria-label', title)
    .attr('font-family', FONT).attr('font-size', 13).attr('fill', COLOUR.ink);
  svg.append('rect').attr('width', '100%').attr('height', '100%').attr('fill', 'white');
  const heading = wrapped(title, panel.width, 'bold 15px');
  setLines(svg.append('text').attr('y', 17).attr('font-size', 15).attr('font-weight', 'bold'), heading);

  const top = drawLegend(svg, legend, panel.width, 18 * heading.length), width = panel.width - left - right;
  const whole = top + height + (x ? 44 : 6), clip = `clip${++clipCount}`;
  svg.attr('viewBox', `0 0 ${panel.width} ${whole}`).attr('width', panel.width).attr('height', whole);

  const area = svg.append('g').attr('transform', `translate(${left},${top})`);
  if (x) drawAxis(area, x, false, { width, height, left });
  if (y) drawAxis(area, y, true, { width, height: height - lanes, left });
  area.append('clipPath').attr('id', clip).append('rect').attr('width', width).attr('height', height);

  /** @type {Nodes} */
  const caption = note ? holder.append('figcaption').attr('class', 'note').text(note) : d3.select(null);
  const tools = sources(panel, sets, limiting, holder);
  const node = /** @type {SVGSVGElement} */ (svg.node());
  button(tools, 'Save SVG', () => save(node, title, 'svg'));
  button(tools, 'Save PNG', () => save(node, title, 'png'));
  return { svg, plot: area.append('g').attr('clip-path', `url(#${clip})`), over: area.append('g'), width, height, tools, caption };
}

/** Sets those texts off from what lies under them. @param {Nodes} texts */
const haloed = (texts) => texts.attr('stroke', 'white').attr('stroke-width', 3).attr('stroke-linejoin', 'round').attr('paint-order', 'stroke');
