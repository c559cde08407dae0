// How much of each cell's airtime was in use, over the run.

const LOAD_COLOUR = d3.interpolateLab('#f3f7fa', '#003f66');

view({ kind: 'run', order: 68, span: 6, follows: ['load_direction', 'load_shade'], draw(panel) {
  const directions = groupsOf(rows(panel, 'loads'), (step) => String(step.direction));
  if (!directions.size) return;
  const names = [...directions.keys()].sort(), direction = names.find((name) => name === panel.selection.load_direction) ?? names[0];
  const cells = groupsOf(directions.get(direction) ?? [], (step) => Number(step.cell)), [first] = rows(panel, 'loads');
  const x = d3.scaleLinear().domain([0, rows(panel, 'detail')[0].end_ms / 1000]), pitch = 16;
  // Under full buffers every cell is fully loaded, and only its UEs tell it from the others.
  const byUes = panel.selection.load_shade === 'ues';
  const shaded = panel.sides.flatMap((data) => rows({ data }, 'loads')).filter((step) => step.direction === direction);
  const most = byUes ? d3.max(shaded, ({ ues }) => Number(ues)) || 1
    : d3.scaleLinear().domain([0, Math.min(1, d3.max(shaded, ({ load }) => Number(load)) || 0.001)]).nice(4).domain()[1];
  const levels = d3.ticks(0, most, 4).filter((level) => !byUes || Number.isInteger(level));
  const name = (/** @type {number} */ cell) => cellLabel(panel, cell, 120);
  const { plot, over, tools } = figure(panel, {
    title: byUes ? `UEs of each cell that carried ${direction} data` : `Load of the ${direction}, as a share of the airtime`, sets: ['loads'], height: pitch * cells.size, x: { scale: x, label: 'Time', unit: 's' },
    left: Math.max(62, 10 + (d3.max([...cells.keys()], (cell) => textWidth(name(cell), '12px')) ?? 0)),
    legend: levels.map((level) => ({ label: byUes ? String(level) : `${number(100 * level, 3)}%`, colour: LOAD_COLOUR(level / most), mark: 'box' })),
    note: `The shades run from 0 to ${byUes ? `${most} UEs` : `${number(100 * most, 3)}%`}. Each step is the ${byUes ? 'most' : 'mean'} in ${number((first.to_ms - first.from_ms) / 1000, 3)} s, and is blank if the cell carried nothing. Point at one for its load and UEs.`,
  });
  [...cells].forEach(([cell, steps], i) => {
    over.append('text').attr('x', -7).attr('y', i * pitch + 12).attr('text-anchor', 'end').attr('font-size', 12).text(name(cell));
    plot.append('g').attr('shape-rendering', 'crispEdges').selectAll('rect').data(steps).join('rect').attr('class', 'load')
      .attr('x', ({ from_ms }) => x(from_ms / 1000)).attr('width', ({ from_ms, to_ms }) => x((to_ms - from_ms) / 1000))
      .attr('y', i * pitch + 1).attr('height', pitch - 1).attr('fill', ({ load, ues }) => LOAD_COLOUR((byUes ? ues : load) / most))
      .append('title').text(({ to_ms, load, ues }) => `${cellName(panel, cell)} until ${number(to_ms / 1000, 3)} s: ${number(100 * load)}%, with up to ${ues} UEs`);
  });
  menu(tools, 'Shade by', [['load', 'Airtime'], ['ues', 'UEs']], byUes ? 'ues' : 'load', (load_shade) => panel.select({ load_shade }));
  nameMenu(panel, tools, 'Direction', 'load_direction', names, direction);
} });
