// Under the signal, on its axis of time: the UE's secondary cells, and the beams that served it.

/**
 * @typedef {Span & {cell: number, label: (room: number) => string, tip: string, colour: string}} Piece
 * @typedef {{name: string, pieces: Piece[]}} Lane
 */

const BEAM_COLOURS = ['#c3ccd4', '#8d98a3'];
const RECOVERED_BEAM = { label: 'Beam after a beam failure', colour: COLOUR.yellow, mark: 'box', opacity: 0.55 };

/**
 * The beams of those stays. A switch has its exact time; a stay without one takes its samples' beam.
 * @param {Panel} panel
 * @param {number} ue
 * @param {string} role
 * @param {(Span & {cell: number})[]} stays
 * @returns {Lane[]} None if no beam was switched.
 */
function beamLane(panel, ue, role, stays) {
  const switches = groupsOf(rowsOfUe(panel, 'beam_switches', ue), (each) => each.cell);
  const sampled = rowsOfUe(panel, 'sampled_beams', ue).filter((each) => each.role === role);
  if (!stays.some(({ cell }) => switches.has(cell)) && !sampled.some(({ beam }) => beam > 1)) return [];
  const pieces = stays.flatMap(({ cell, from_ms, to_ms }) => {
    const own = (switches.get(cell) ?? []).filter(({ t_ms }) => t_ms >= from_ms && t_ms <= to_ms);
    const first = own[0]?.from_beam ?? sampled.filter((each) => each.cell === cell && each.t_ms <= to_ms).at(-1)?.beam;
    return [{ t_ms: from_ms, to_beam: first ?? '?' }, ...own].map((/** @type {Row} */ { t_ms, to_beam, cause, gain_db }, i) => ({
      cell, from_ms: t_ms, to_ms: own[i]?.t_ms ?? to_ms, label: () => String(to_beam),
      colour: cause === 'recovery' ? RECOVERED_BEAM.colour : BEAM_COLOURS[i % 2],
      tip: `Beam ${to_beam} of ${cellName(panel, cell)}${cause ? `, by ${cause}` : ''}${typeof gain_db === 'number' ? `, ${signedDb(gain_db)}` : ''}`,
    }));
  });
  return [{ name: 'Beam', pieces }];
}

/**
 * The PCell's beams, the PSCell with its beams, and a lane for each carrier of SCells.
 * @param {Panel} panel
 * @param {number} ue
 * @returns {Lane[]}
 */
function lanesOf(panel, ue) {
  const end_ms = rowsOfUe(panel, 'samples', ue).at(-1)?.t_ms ?? rows(panel, 'detail')[0].until_ms;
  const stays = groupsOf(rowsOfUe(panel, 'secondary_stays', ue), ({ role, cell }) => (
    role === 'PSCell' ? 'PSCell' : `SCell ${cellsById(panel).get(cell)?.carrier}`));
  return [...beamLane(panel, ue, 'PCell', servingSpans(panel, ue)), ...[...stays].sort(([a], [b]) => d3.ascending(a, b)).flatMap(([name, own]) => {
    const pieces = own.map(({ cell, from_ms, to_ms }) => ({
      cell, from_ms, to_ms: to_ms ?? Math.max(from_ms, end_ms), tip: cellName(panel, cell), colour: cellColour(cell),
      label: (/** @type {number} */ room) => stayLabel(panel, cell, room),
    }));
    return [{ name, pieces }, ...(name === 'PSCell' ? beamLane(panel, ue, name, pieces) : [])];
  })];
}

view({ kind: 'run', name: 'Lanes', order: 21, span: 6, follows: [...CHOICE, 'window_ms'], draw(panel) {
  const sets = ['secondary_stays', 'secondary_changes', 'beam_switches', 'sampled_beams'];
  if (sets.every((name) => !rows(panel, name).length)) return;
  const moment = chosenMoment(panel), { ue } = moment, span = signalWindow(panel), lanes = lanesOf(panel, ue);
  const within = (/** @type {Span} */ each) => each.to_ms >= span.from_ms && each.from_ms <= span.to_ms;
  const shown = incidents(panel).filter((each) => each.change && each.ue === ue && within({ from_ms: each.t_ms, to_ms: each.t_ms }));
  const title = `Beams and secondary cells of UE ${ue}`;
  if (!inDetail(panel, moment) || !(lanes.length || shown.length)) {
    nothing(panel, title, inDetail(panel, moment) ? 'It switched no beam, and had no secondary cell.' : 'This page has no detail of it at that time.', sets);
    return;
  }
  const x = d3.scaleLinear().domain([span.from_ms / 1000, span.to_ms / 1000]), pitch = 23, top = rowsOfUe(panel, 'secondary_changes', ue).length ? 22 : 0;
  const at = (/** @type {number} */ ms) => x(Math.max(span.from_ms, Math.min(ms, span.to_ms)) / 1000);
  const { plot, over } = figure(panel, {
    title, sets, left: 62, height: top + pitch * lanes.length, x: { scale: x, label: 'Time', unit: 's' },
    legend: [...incidentKeys(shown), ...(lanes.some(({ name, pieces }) => name === 'Beam' && pieces.some((each) => within(each) && each.colour === RECOVERED_BEAM.colour)) ? [RECOVERED_BEAM] : [])],
    note: `A lane of beams belongs to the cell above it.${lanes.some(({ name }) => name.startsWith('SCell')) ? ' Lanes of SCells are numbered by carrier.' : ''}`,
  });
  lanes.forEach(({ name, pieces }, i) => {
    drawStays(plot.append('g').attr('class', 'lane').attr('aria-label', name), top + i * pitch, pieces.filter(within).map(({ from_ms, to_ms, tip, ...look }) => ({
      ...look, from: at(from_ms), to: at(to_ms), name: `${tip}: from ${seconds(from_ms)} to ${seconds(to_ms)} s`,
    })));
    over.append('text').attr('x', -7).attr('y', top + i * pitch + 14).attr('text-anchor', 'end').attr('font-size', 12).text(name);
  });
  markIncidents(panel, over, shown, ({ t_ms }) => [at(t_ms), 10]);
} });
