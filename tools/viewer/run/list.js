// The incidents, a page at a time. The arrow keys move through them.

const LIST_ROWS = 15;

view({ kind: 'run', name: 'List', order: 40, span: 3, follows: [...CHOICE, 'only'], draw(panel) {
  const { node, selection } = panel, withSecondary = rows(panel, 'secondary_changes').length > 0;
  const withStalls = rows(panel, 'stalls').length > 0;
  const sets = ['handovers', 'failures', 'secondary_changes', ...(withStalls ? ['stalls'] : [])];
  const title = withSecondary ? 'Handovers, failures and secondary cells' : 'Handovers and link failures';
  if (!incidents(panel).length) {
    nothing(panel, title, `There were none${rows(panel, 'summary')[0].warmup_s ? ' after the warm-up' : ''}.`, sets);
    return;
  }
  const chosen = chosenIncident(panel), { ue, t_ms } = chosenMoment(panel);
  // The list always holds the chosen incident: one that is chosen elsewhere lifts a filter that would hide it.
  const only = ['ue', chosen?.type].includes(selection.only) ? selection.only ?? 'all' : 'all';
  if (only === 'all' && panel.sides.length === 1) selection.only = undefined;
  const passing = (/** @type {string} */ filter) => incidents(panel)
    .filter((each) => filter === 'all' || filter === each.type || (filter === 'ue' && each.ue === ue));
  const listed = passing(only);
  const at = listed.findIndex((each) => each === chosen), start = Math.max(0, at) - Math.max(0, at) % LIST_ROWS;
  const page = listed.slice(start, start + LIST_ROWS), current = page[Math.max(0, at - start)];
  const go = (/** @type {number} */ index) => chooseIncident(panel, listed[Math.max(0, Math.min(index, listed.length - 1))]);

  /** @type {[string, boolean, (each: Incident) => string][]} */
  const columns = [
    ['Time (s)', false, (each) => seconds(each.t_ms)],
    ['UE', false, (each) => String(each.ue)],
    ['From', true, (each) => cellLabel(panel, each.source, 340)],
    ['To', true, (each) => cellLabel(panel, each.target, 340)],
    ['Outcome', true, (each) => each.outcome],
    ['Interruption (ms)', false, (each) => number(each.interruption_ms, 2)],
    ['No data (ms)', false, (each) => number(each.no_data_ms, 2)],
  ];
  if (withSecondary) columns.push(['Execution (ms)', false, ({ change }) => number(change?.execution_ms ?? null, 2)]);
  if (withStalls) {
    columns.push(['Stall (ms)', false, (each) => {
      const stalls = stallsOf(panel, each).map(({ stall_ms }) => stall_ms);
      return stalls.includes(null) ? 'unended' : number(stalls.length ? Math.max(...stalls) : null, 2);
    }]);
  }
  node.append('h2').text(title);
  const table = node.append('table').attr('class', 'incidents').attr('aria-label', title);
  table.append('thead').append('tr').selectAll('th').data(columns).join('th')
    .classed('text', ([, isText]) => isText).text(([name]) => name);
  table.append('tbody').selectAll('tr').data(page).join('tr')
    .attr('tabindex', (each) => (each === current ? 0 : -1)).attr('aria-current', (each) => each === chosen)
    .attr('data-key', (each) => (each === current ? 'row' : null))
    .on('click', (each, i, all) => {
      d3.select(all[i]).attr('data-key', 'row');
      chooseIncident(panel, each);
    })
    .on('keydown', (each, i) => {
      const move = { Enter: 0, ' ': 0, ArrowDown: 1, ArrowUp: -1, PageDown: LIST_ROWS, PageUp: -LIST_ROWS, End: Infinity, Home: -Infinity }[
        String(d3.event.key)];
      if (move === undefined) return;
      d3.event.preventDefault();
      go(start + i + move);
    })
    .selectAll('td').data((each) => columns.map(([, isText, text]) => ({ isText, text: text(each) }))).join('td')
    .classed('text', ({ isText }) => isText).text(({ text }) => text);

  const extent = page.length ? `${number(start + 1)} to ${number(start + page.length)} of ${number(listed.length)}.` : 'There were none.';
  node.append('p').attr('class', 'note').text(`${extent} Click a row or use the arrow keys.${
    withSecondary ? ' Execution is that of a secondary change, which does not interrupt the PCell.' : ''}${
    withStalls ? ' The stall is the longest of the UE\'s flows.' : ''}`);
  const tools = sources(panel, sets);
  if (listed.length > LIST_ROWS) {
    button(tools, 'Earlier', () => go(start - LIST_ROWS));
    button(tools, 'Later', () => go(start + LIST_ROWS));
  }
  const types = Object.entries(MARKS).filter(([type]) => passing(type).length)
    .map(([type, { label }]) => /** @type {[string, string]} */ ([type, `${label}s`]));
  menu(tools, 'List', [['all', 'All'], ['ue', `UE ${ue}`], ...types], only, (value) => {
    const left = passing(value), nearest = left[d3.scan(left, (a, b) => Math.abs(a.t_ms - t_ms) - Math.abs(b.t_ms - t_ms)) ?? 0];
    const stays = value === 'all' || value === 'ue' || value === chosen?.type;
    panel.select({ only: value, ...(!stays && choiceOf(nearest)) });
  });
} });
