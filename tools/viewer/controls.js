// What views have beside their drawings.

/**
 * A number as text, with at most that many decimals; a dash for NULL.
 * @param {?number} value
 */
const number = (value, decimals = 1) => (value === null ? '–' : d3.format(`,.${decimals}~f`)(value).replace('-', '−'));

/**
 * @param {Nodes} parent
 * @param {string} label
 * @param {() => void} press
 */
function button(parent, label, press) {
  return parent.append('button').attr('data-key', label).text(label).on('click', press);
}

/**
 * A labelled menu.
 * @template T
 * @param {Nodes} parent
 * @param {string} label
 * @param {[T, string][]} options Each value, with its text.
 * @param {T} current
 * @param {(value: T) => void} choose
 */
function menu(parent, label, options, current, choose) {
  const list = parent.append('label').text(`${label} `).append('select').attr('data-key', label);
  list.selectAll('option').data(options).join('option').text(([, text]) => text)
    .property('selected', ([value]) => value === current);
  list.on('change', () => choose(options[list.property('selectedIndex')][0]));
}

/**
 * Large numbers in a row.
 * @param {Nodes} parent
 * @param {[string, string][]} items Each name, with its value.
 */
function headline(parent, items) {
  const each = parent.append('dl').attr('class', 'numbers').selectAll('div').data(items).join('div');
  each.append('dt').text(([name]) => name);
  each.append('dd').text(([, value]) => value);
}

/**
 * The shell command that runs a query on the page's trace.
 * @param {Panel} panel
 * @param {string} query
 */
const queryCommand = ({ data }, query) => ['hosim', 'query', data.source.replace(/^-/, './-'), query]
  .map((word) => (/^[\w+=.,/:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(' ');

/**
 * Says what those data sets thinned and which level would show more, and offers their SQL.
 * @param {Panel} panel
 * @param {string[]} names
 * @param {string[]} [limiting] Those of them whose limits bear on the figure.
 * @returns {Nodes} A row for more controls.
 */
function sources(panel, names, limiting = names, parent = panel.node) {
  const sets = limiting.map((name) => panel.data.sets[name]);
  const limits = new Set(sets.map(({ thinned }) => thinned));
  const live = d3.select('body').classed('live'); // hosim serve chooses its own level
  for (const level of ['events', 'full']) {
    const gains = sets.filter(({ more }) => more === level).map(({ about }) => about[0].toLowerCase() + about.slice(1, -1));
    if (gains.length) limits.add(`${live ? 'A report of hosim run with ' : ''}--trace ${level} would add ${gains.join('; ')}.`);
  }
  limits.delete(null);
  if (limits.size) parent.append('p').attr('class', 'limit').text([...limits].join(' '));

  const tools = parent.append('div').attr('class', 'tools');
  const statements = names.map((name) => panel.data.sets[name].sql.trim());
  const texts = tools.append('div').attr('class', 'sql').property('hidden', true);
  const fill = (/** @type {string[]} */ each) => texts.selectAll('pre').data(each).join('pre').attr('tabindex', 0).text((text) => text);
  fill(statements);
  const forms = { SQL: statements, ...(!live && panel.data.kind !== 'model' && { Command: statements.map((sql) => queryCommand(panel, sql)) }) };
  for (const [label, each] of Object.entries(forms)) {
    const toggle = button(tools, label, () => {
      const open = toggle.attr('aria-expanded') === 'false';
      tools.selectAll('[aria-expanded]').attr('aria-expanded', false);
      toggle.attr('aria-expanded', open);
      texts.property('hidden', !open);
      fill(each);
    }).attr('aria-expanded', false);
  }
  return tools;
}

/**
 * Stands in for a figure that has nothing to draw.
 * @param {Panel} panel
 * @param {string} title
 * @param {string} reason
 * @param {string[]} names Its data sets.
 * @param {string[]} [limiting]
 */
function nothing(panel, title, reason, names, limiting) {
  panel.node.append('h2').text(title);
  panel.node.append('p').attr('class', 'note').text(reason);
  return sources(panel, names, limiting);
}
