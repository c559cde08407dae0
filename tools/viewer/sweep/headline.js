// What was swept.

view({ kind: 'sweep', order: 10, span: 6, draw(panel) {
  const { settings, names, dimensions } = sweepOf(panel);
  const [fewest = 0, most = 0] = d3.extent(settings, ({ seeds }) => seeds);
  const leftOut = d3.sum(settings, (setting) => setting.leftOut);
  const shared = names.map((name, i) => ({ name, value: settings.find(({ labels }) => labels[i] !== null)?.labels[i] }))
    .filter(({ name, value }, i) => value !== undefined && !dimensions.some(({ index }) => index === i)
      && !['script', 'version'].includes(name));
  const scenario = shared.find(({ name }) => name === 'scenario');

  panel.node.append('h1').text(`A sweep of ${scenario?.value ?? 'several scenarios'}`);
  panel.node.append('p').attr('class', 'note').text([
    panel.data.source, ...shared.filter((each) => each !== scenario).map(({ name, value }) => `${name}=${value}`),
    ...dimensions.map(({ name, values }) => `${name}=${values.length > 8
      ? `${values[0]} … ${values[values.length - 1]} (${values.length} values)` : values.join(', ')}`),
  ].join(' · '));
  headline(panel.node, [
    ['complete runs', number(d3.sum(settings, ({ seeds }) => seeds))],
    ['settings', number(settings.length)],
    ['seeds of each', fewest === most ? number(most) : `${number(fewest)} to ${number(most)}`],
  ]);
  if (leftOut) {
    panel.node.append('p').attr('class', 'limit')
      .text(`Incomplete runs left out: ${number(leftOut)}. "${queryCommand(panel, 'failed')}" says why.`);
  }
  for (const { text } of rows(panel, 'notes')) panel.node.append('p').attr('class', 'limit').text(text);
  sources(panel, ['settings', 'notes']);
} });
