// What was run, and its indicators.

view({ kind: 'run', order: 10, span: 6, draw(panel) {
  const [run] = rows(panel, 'summary');
  const unit = (/** @type {?number} */ value, /** @type {string} */ name, decimals = 1) => (
    value === null ? '–' : number(value, decimals) + name);
  const percent = (/** @type {?number} */ ratio) => unit(ratio === null ? null : 100 * ratio, '%', 2);
  const failures = (/** @type {number} */ count) => number(run.policy === 'logged' ? null : count); // a log shows none

  const withScg = run.scg_ratio || run.scg_additions || run.scg_failures, withScells = run.scell_additions || run.scell_changes || run.scell_releases;
  /** @type {[any, string, string][]} */
  const optional = [
    [run.mean_stall_ms !== null, 'mean stall', unit(run.mean_stall_ms, ' ms')], [run.late_frame_ratio !== null, 'frames late', percent(run.late_frame_ratio)],
    [run.tcp_goodput_mbps !== null, 'TCP goodput', unit(run.tcp_goodput_mbps, ' Mbit/s')], [run.mean_mos, 'call MOS', number(run.mean_mos, 2)],
    [withScg, 'SCG additions', number(run.scg_additions)], [withScg, 'PSCell changes', number(run.scg_changes)],
    [withScg, 'SCG releases', number(run.scg_releases)], [withScg, 'SCG failures', number(run.scg_failures)],
    [withScg, 'SCG execution', unit(run.mean_scg_execution_ms, ' ms')], [withScg, 'SCG stall', unit(run.mean_scg_stall_ms, ' ms')],
    [withScg, 'time with a PSCell', percent(run.scg_ratio)], [run.mcg_recoveries, 'MCG recoveries', number(run.mcg_recoveries)],
    [withScells, 'SCell additions', number(run.scell_additions)], [withScells, 'SCell changes', number(run.scell_changes)],
    [withScells, 'SCell releases', number(run.scell_releases)],
  ];

  if (panel.data.readings) panel.node.append('h2').text('Indicators');
  else panel.node.append('h1').text(panel.data.label ?? `${run.scenario}, policy ${run.policy}`);
  panel.node.append('p').attr('class', 'note').text([
    `Run ${run.run} of ${panel.data.source}`, `seed ${run.seed}`, `${number(run.duration_s, 3)} s`,
    run.warmup_s && `the first ${number(run.warmup_s, 3)} s not counted`, `level ${run.level}`, run.overrides,
  ].filter(Boolean).join(' · '));
  const remarks = rows(panel, 'notes').map(({ text }) => text);
  if (run.status === 'interrupted') remarks.unshift(`This run was interrupted at ${number(run.reached_s, 3)} s.`);
  if (run.status === 'failed') remarks.unshift(`This run failed: ${run.error}`);
  if (run.status === 'running') remarks.unshift('This run has not ended, so its totals are incomplete.');
  for (const remark of remarks) panel.node.append('p').attr('class', 'limit').text(remark);
  headline(panel.node, [
    ['handovers', number(run.handovers)],
    ['ping-pongs', number(run.ping_pongs)],
    ['failed handovers', failures(run.handover_failures)],
    ['link failures', failures(run.link_failures)],
    ['interruption by a success', unit(run.success_interruption_ms, ' ms')],
    ['interruption by a failure', unit(run.failure_interruption_ms, ' ms')],
    ['no data around a failure', unit(run.failure_no_data_ms, ' ms')],
    ['time without data', percent(run.no_data_ratio)],
    ['mean packet delay', unit(run.mean_delay_ms, ' ms')],
    ['packets lost', percent(run.loss_ratio)],
    ['packets late', percent(run.late_ratio)],
    ['outage', percent(run.outage_ratio)],
    ['mean rate', unit(run.mean_rate_mbps, ' Mbit/s')],
    ...optional.filter(([shown]) => shown).map(([, name, text]) => /** @type {[string, string]} */ ([name, text])),
  ]);
  sources(panel, ['summary', 'notes']);
} });
