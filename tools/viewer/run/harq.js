// The transport blocks around the chosen incident that failed or were sent again.

const BLOCK_KEYS = [{ label: 'Not decoded', colour: COLOUR.red, mark: 'cross' }, { label: 'Decoded', colour: COLOUR.blue, mark: 'circle' }];

view({ kind: 'run', name: 'Retransmissions', order: 61, span: 6, follows: CHOICE, draw(panel) {
  drawEach(panel, 'transmissions', 'HARQ', ({ direction }) => direction, (_, around, blocks) => {
    const most = Math.max(2, d3.max(blocks, ({ harq_attempt }) => harq_attempt)), y = d3.scaleLinear().domain([0.5, most + 0.5]);
    const { over, at } = figureAround(panel, around, {
      title: `HARQ in the ${blocks[0].direction}`, sets: ['transmissions'], height: 100, legend: BLOCK_KEYS,
      y: { scale: y, label: 'Attempt', ticks: y.ticks(4).filter(Number.isInteger), format: String },
      note: `Retransmissions: ${number(blocks.filter(({ harq_attempt }) => harq_attempt > 1).length)}. Not decoded: ${
        number(blocks.filter(({ ok }) => !ok).length)}. Blocks that were decoded at once are not drawn. ${cutShort(panel, 'transmissions', around)}`.trim(),
    });
    markRows(over, 'block', blocks, {
      key: ({ ok }) => BLOCK_KEYS[ok], place: ({ sent_ms, harq_attempt }) => [at(sent_ms), y(harq_attempt)],
      tip: ({ sent_ms, harq_attempt, ok }) => `${BLOCK_KEYS[ok].label}: attempt ${harq_attempt}, at ${seconds(sent_ms)} s`,
    });
  });
} });
