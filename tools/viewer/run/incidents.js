// An incident is an attempt at a handover, a link failure, or a change of a secondary cell. The reader chooses one.

/**
 * @typedef {object} Incident
 * @property {number} ue
 * @property {number} t_ms When the UE left its cell, or else when that was decided.
 * @property {?number} source
 * @property {?number} target
 * @property {keyof typeof MARKS} type
 * @property {string} outcome In words.
 * @property {boolean} left Whether service stopped at `t_ms`.
 * @property {?number} interruption_ms
 * @property {?number} no_data_ms That, and the time before it in which the link could carry nothing.
 * @property {Row} [attempt] Its row of `handovers`.
 * @property {Row} [loss] The failure that it is, or that ended it.
 * @property {Row} [change] Its row of `secondary_changes`.
 */

const MARKS = {
  handover: { label: 'Handover', colour: COLOUR.blue, mark: 'circle' },
  pingPong: { label: 'Ping-pong', colour: COLOUR.orange, mark: 'diamond' },
  unsuccessful: { label: 'Unsuccessful handover', colour: COLOUR.purple, mark: 'triangle' },
  underWay: { label: 'Handover under way', colour: COLOUR.grey, mark: 'square' },
  failure: { label: 'Link failure', colour: COLOUR.red, mark: 'cross' },
  secondary: { label: 'Secondary cell change', colour: COLOUR.green, mark: 'square' },
  secondaryFault: { label: 'Secondary cell fault', colour: COLOUR.red, mark: 'star' },
};

/** Whether a failure came after the command, and so is part of its handover's incident. @param {Row} loss */
const ofAccess = ({ cause, state }) => cause === 't304' || state === 3; // a run in ns-3 has no state

/** All of them, in order of time. */
const incidents = once(findIncidents);

/**
 * @param {{data: Data}} side
 * @returns {Incident[]}
 */
function findIncidents(side) {
  /** @type {Incident[]} */
  const attempts = [...rows(side, 'handovers'), ...heldCandidates(side)].map((attempt) => {
    const { ue, source, target, outcome, cause, interruption_ms } = attempt;
    const t_ms = attempt.execute_ms ?? attempt.trigger_ms ?? attempt.decision_ms;
    // Under DAPS an attempt can fail while the source still serves.
    const loss = outcome === 'failed' ? rowsOfUe(side, 'failures', ue).find((each) => each.cause === cause
      && each.t_ms >= t_ms && (!ofAccess(each) || each.lost_ms === attempt.execute_ms)) : undefined;
    const success = attempt.ping_pong ? 'pingPong' : 'handover';
    const underWay = outcome === 'unfinished', progress = attempt.kind === 'candidate' && attempt.command_ms !== null ? 'prepared' : 'under way';
    const ending = inWords(`${outcome}${cause ? `: ${cause}` : ''}${loss?.class && ofAccess(loss) ? `, ${loss.class}` : ''}`);
    return {
      ue, t_ms, source, target, interruption_ms, no_data_ms: attempt.no_data_ms, attempt, loss, left: attempt.execute_ms !== null,
      type: outcome === 'success' ? success : underWay ? 'underWay' : 'unsuccessful',
      outcome: attempt.ping_pong ? 'ping-pong' : underWay ? progress : ending,
    };
  });
  /** @type {Incident[]} */
  const failures = rows(side, 'failures').filter((loss) => !ofAccess(loss)).map((loss) => ({
    ue: loss.ue, t_ms: loss.lost_ms, source: loss.cell, target: loss.recovered_cell, type: 'failure', loss, left: true,
    outcome: `link failure: ${inWords(loss.class)}`,
    interruption_ms: loss.recovered_ms === null ? null : loss.recovered_ms - loss.lost_ms, no_data_ms: loss.no_data_ms,
  }));
  return [...attempts, ...failures, ...secondaryIncidents(side)].sort((a, b) => a.t_ms - b.t_ms || a.ue - b.ue);
}

/**
 * The reader's UE and time; until they choose, those of the first incident.
 * @param {Panel} panel
 * @returns {{ue: number, t_ms: number}}
 */
function chosenMoment({ selection, sides }) {
  const side = { data: sides[0] }, [detail] = rows(side, 'detail');
  const ue = selection.ue ?? (detail.asked_ue || undefined);
  const first = incidents(side).find((each) => inDetail(side, each) && each.t_ms >= detail.asked_ms && each.ue === (ue ?? each.ue));
  return { ue: ue ?? first?.ue ?? detail.first_ue, t_ms: selection.t_ms ?? first?.t_ms ?? detail.asked_ms };
}

/**
 * The incident nearest to that moment. The selection's `target`, `source` and `type` tell those of one instant apart.
 * @param {Panel} panel
 * @returns {Incident | undefined}
 */
function chosenIncident(panel) {
  const { ue, t_ms } = chosenMoment(panel);
  const own = incidents(panel).filter((each) => each.ue === ue);
  const distance = (/** @type {Incident} */ each) => Math.abs(each.t_ms - t_ms) + (each.target === panel.selection.target ? 0 : 1e-7)
    + (each.source === panel.selection.source ? 0 : 1e-8) + (each.type === panel.selection.type ? 0 : 1e-9);
  return own[d3.scan(own, (a, b) => distance(a) - distance(b)) ?? 0];
}

/** The selection that stands for it. @param {Incident} incident */
const choiceOf = ({ ue, t_ms, source, target, type }) => ({ ue, t_ms, source, target, type });

/**
 * @param {Panel} panel
 * @param {Incident} incident
 */
const chooseIncident = (panel, incident) => panel.select(choiceOf(incident));

/**
 * @param {{data: Data}} side
 * @param {Incident} incident
 */
const describeIncident = (side, { ue, t_ms, source, target, outcome }) => (
  `UE ${ue} at ${seconds(t_ms)} s, ${cellLabel(side, source, 220)} to ${cellLabel(side, target, 220)}: ${outcome}`);

/**
 * The legend of those incidents' marks.
 * @param {Incident[]} shown
 * @returns {Key[]}
 */
const incidentKeys = (shown) => Object.entries(MARKS).filter(([type]) => shown.some((each) => each.type === type)).map(([, key]) => key);

/**
 * Draws marks that choose their incident when clicked, and rings the chosen one.
 * @param {Panel} panel
 * @param {Nodes} parent
 * @param {Incident[]} shown
 * @param {(incident: Incident) => number[]} place
 */
function markIncidents(panel, parent, shown, place) {
  const chosen = chosenIncident(panel), area = shown.length > 150 ? 32 : 75;
  parent.append('g').attr('stroke', 'white').attr('stroke-width', 0.8).attr('cursor', 'pointer')
    .selectAll('path').data(shown).join('path').attr('class', 'incident')
    .attr('transform', (each) => `translate(${place(each)})`)
    .attr('d', ({ type }) => shape(MARKS[type].mark, area)).attr('fill', ({ type }) => MARKS[type].colour)
    .on('click', (each) => chooseIncident(panel, each))
    .append('title').text((each) => describeIncident(panel, each));
  if (chosen && shown.includes(chosen)) {
    stroke(parent.append('circle').attr('r', 9).attr('transform', `translate(${place(chosen)})`), COLOUR.ink, 2);
  }
}
