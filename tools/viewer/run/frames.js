// The video frames around the chosen incident, against their budget.

const FRAME_KEYS = [
  { label: 'In time', colour: COLOUR.blue, mark: 'circle' }, { label: 'Late', colour: COLOUR.orange, mark: 'diamond' },
  { label: 'Never whole', colour: COLOUR.red, mark: 'cross' },
];

view({ kind: 'run', name: 'Frames', order: 63, span: 6, follows: CHOICE, draw(panel) {
  drawEach(panel, 'frames', 'Video frames', ({ flow }) => flow, (_, around, frames) => {
    const { name, budget_ms } = flowOf(panel, around.incident.ue, frames[0].flow), { y, budgetKeys, drawBudget } = delayScale(frames, budget_ms);
    const key = (/** @type {Row} */ { delay_ms, late }) => FRAME_KEYS[delay_ms === null ? 2 : late];
    const broken = frames.filter(({ delay_ms }) => delay_ms === null).length, lanes = broken && 20;
    const warming = Math.max(0, around.from_ms) < 1000 * rows(panel, 'summary')[0].warmup_s ? 'Those of the warm-up are not traced. ' : '';
    const { plot, over, height, at } = figureAround(panel, around, {
      title: `Frames of ${name}, by time of sending`, sets: ['frames'], lanes, height: 150 + lanes, y: { scale: y, label: 'Delay', unit: 'ms' },
      note: `Frames: ${number(frames.length)}. Late: ${number(d3.sum(frames, ({ late }) => late))}. Never whole: ${number(broken)}. ${warming}${cutShort(panel, 'frames', around)}`.trim(),
      legend: [...FRAME_KEYS.filter((each) => frames.some((frame) => key(frame) === each)), ...budgetKeys],
    });
    drawBudget(plot);
    markRows(over, 'frame', frames, {
      key, place: ({ sent_ms, delay_ms }) => [at(sent_ms), delay_ms === null ? height - 9 : y(delay_ms)],
      tip: ({ sent_ms, delay_ms }) => `Sent at ${seconds(sent_ms)} s: ${delay_ms === null ? 'never whole' : `${number(delay_ms, 3)} ms`}`,
    });
  });
} });
