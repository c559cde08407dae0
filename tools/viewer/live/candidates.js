// A candidate has a row in `handovers` only once it is used. Until then, a run that is still growing
// shows it from its events.

const OF_CANDIDATE = /^(decision|handover_(request|acknowledge|command)|early_(sync|timing_advance)|message_lost)$/;

/**
 * The candidates that UEs hold or are being given, in the shape of rows of `handovers`.
 * @param {{data: Data}} side
 * @returns {Row[]}
 */
function heldCandidates(side) {
  if (!side.data.growing) return [];
  const listed = new Set(rows(side, 'handovers').map(({ attempt }) => attempt)), [{ reached_s }] = rows(side, 'summary');
  const blank = Object.fromEntries(side.data.sets.handovers.columns.map((column) => [column, null]));

  return [...groupsOf(rows(side, 'events'), ({ attempt }) => attempt)].flatMap(([attempt, steps]) => {
    const [{ ue, t_ms, kind, cell, peer }] = steps;
    if (attempt === null || listed.has(attempt) || kind !== 'decision' || !steps.every((step) => OF_CANDIDATE.test(step.kind))
      || !inDetail(side, { ue, t_ms: Math.floor(1000 * reached_s) })) return [];
    const before = rowsOfUe(side, 'events', ue).filter((event) => event.t_ms <= t_ms).reverse();
    const report = before.find((event) => event.kind === 'measurement_report' && event.t_ms === t_ms);
    const entered = report && before.find((event) => event.kind === 'ttt_start' && event.peer === peer && event.detail === report.detail);
    return {
      ...blank, ue, attempt, source: cell, target: peer, kind: 'candidate', outcome: 'unfinished', event: report?.detail ?? null,
      entered_ms: entered?.t_ms ?? null, report_ms: report?.t_ms ?? null, decision_ms: t_ms,
      command_ms: steps.find((step) => step.kind === 'handover_command')?.t_ms ?? null,
    };
  });
}
