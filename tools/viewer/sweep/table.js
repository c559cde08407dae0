// The rows of `hosim compare`, a page at a time.

view({ kind: 'sweep', order: 50, span: 6, follows: ['indicator', 'sort', 'page'], draw(panel) {
  const sweep = sweepOf(panel), pageRows = 20;
  const indicators = sweep.indicators.filter((name) => name === chosenIndicator(panel) || panel.data.sets[INDICATOR + name].listed);
  /** @type {{name: string, words?: boolean, value: (setting: Setting) => LabelValue, text?: (setting: Setting) => string}[]} */
  const columns = [
    ...sweep.dimensions.map((dimension) => ({
      name: dimension.name,
      words: !dimension.numeric,
      value: (/** @type {Setting} */ { labels }) => labels[dimension.index],
      text: (/** @type {Setting} */ { labels }) => worded(sweep, dimension, labels[dimension.index]),
    })),
    { name: 'seeds', value: ({ seeds }) => seeds },
    ...indicators.map((name) => ({
      name,
      value: (/** @type {Setting} */ { index }) => panel.data.sets[INDICATOR + name].rows[index][0],
      text: (/** @type {Setting} */ setting) => plusMinus(estimates(panel, name, [setting])[0]),
    })),
  ];
  const sorted = columns.findIndex(({ name }) => name === panel.selection.sort), sign = panel.selection.sign === -1 ? -1 : 1;
  const page = Math.min(Math.floor(panel.selection.page ?? 0), Math.ceil(sweep.settings.length / pageRows) - 1);
  const key = columns[sorted]?.value;
  const settings = key ? [...sweep.settings].sort((a, b) => Number(key(a) === null) - Number(key(b) === null)
    || sign * byValue(key(a), key(b))) : sweep.settings;
  const shown = settings.slice(page * pageRows, (page + 1) * pageRows);

  panel.node.append('h2').text('Every setting: mean over seeds ± 95% interval');
  const table = panel.node.append('div').attr('class', 'wide').append('table');
  table.append('thead').append('tr').selectAll('th').data(columns).join('th').classed('text', ({ words }) => Boolean(words))
    .attr('aria-sort', (_, i) => (i === sorted ? ['descending', '', 'ascending'][sign + 1] : null))
    .each(({ name }, column, heads) => button(d3.select(heads[column]), name, () => panel.select({
      sort: name, sign: column === sorted ? -sign : 1, page: 0,
    })).text(name.replace(/^policy\./, '')));
  table.append('tbody').selectAll('tr').data(shown).join('tr').selectAll('td')
    .data((setting) => columns.map(({ words, value, text }) => ({ words, text: text?.(setting) ?? value(setting) })))
    .join('td').classed('text', ({ words }) => Boolean(words)).text(({ text }) => text);

  const short = indicators.some((name) => estimates(panel, name, shown).some(({ n, setting }) => n < setting.seeds));
  const notes = [...(short ? ['(n=) counts the seeds that have a value, where some have none.'] : []), ...panel.data.sets.settings.notes ?? []];
  for (const note of notes) panel.node.append('p').attr('class', 'note').text(note);
  const tools = sources(panel, indicators.map((name) => INDICATOR + name));
  if (settings.length <= pageRows) return;
  button(tools, 'Previous', () => panel.select({ page: page - 1 })).property('disabled', !page);
  button(tools, 'Next', () => panel.select({ page: page + 1 })).property('disabled', (page + 1) * pageRows >= settings.length);
  tools.append('span').text(`${number(page * pageRows + 1)} to ${number(page * pageRows + shown.length)} of ${number(settings.length)}`);
} });
