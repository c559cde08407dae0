// What the views of a run share.

/** The keys of the selection that choose an incident. */
const CHOICE = ['ue', 't_ms'];

const setsByUe = once(() => /** @type {Map<string, Map<number, Row[]>>} */ (new Map()));

/**
 * A UE's rows of a data set.
 * @param {{data: Data}} side
 * @param {string} name
 * @param {number} ue
 */
function rowsOfUe(side, name, ue) {
  const known = setsByUe(side);
  if (!known.has(name)) known.set(name, groupsOf(rows(side, name), (row) => row.ue));
  return known.get(name)?.get(ue) ?? [];
}

const cellsById = once((side) => new Map(rows(side, 'cells').map((cell) => [cell.cell, cell])));

/**
 * @param {{data: Data}} side
 * @param {?number} cell
 */
const cellName = (side, cell) => (cell === null ? 'no cell' : cellsById(side).get(cell)?.name ?? `cell ${cell}`);

const cellNames = once((side) => rows(side, 'cells').map(({ cell }) => cellName(side, cell)));

/**
 * A cell's name for that width, still unlike the others'.
 * @param {{data: Data}} side
 * @param {?number} cell
 * @param {number} width
 */
const cellLabel = (side, cell, width) => abridged(cellName(side, cell), cellNames(side), width);

/**
 * The same in a lane, where a cell without a name may have room only for its number.
 * @param {{data: Data}} side
 * @param {number} cell
 * @param {number} room
 */
const stayLabel = (side, cell, room) => (cellsById(side).get(cell)?.name || textWidth(cellName(side, cell)) < room ? cellLabel(side, cell, room) : String(cell));

/** @param {string} name */
const inWords = (name) => name.replaceAll('_', ' ').replace(/\b(t3\d\d|[abhl]\d|daps|ltm|rlc|scg|mcg|sinr)\b/g, (term) => term.toUpperCase());

/** @param {number} ms */
const seconds = (ms) => d3.format(',.3f')(ms / 1000);

/**
 * Whether the page holds that UE's samples and events for that time, if the trace does.
 * @param {{data: Data}} side
 * @param {{ue: number, t_ms: number}} moment
 */
function inDetail(side, { ue, t_ms }) {
  const [detail] = rows(side, 'detail');
  return ue >= detail.first_ue && ue <= detail.last_ue && t_ms >= detail.since_ms && t_ms <= detail.until_ms;
}
