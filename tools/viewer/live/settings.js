// A control for each `param` of the script, on each side.

/**
 * @param {string} param
 * @param {Lesson} [lesson]
 */
const controlName = (param, lesson) => lesson?.controls.get(param) ?? param;

/**
 * The slider of a number without a range runs from 0 to a round figure over twice its first value.
 * @param {Param} param
 */
function sliderRange({ value, min, max, step, whole }) {
  const first = Number(value), reach = 2 * Math.abs(first) || 10;
  const low = min ?? Math.min(first < 0 ? -reach : 0, (max ?? Infinity) - reach);
  const high = max ?? d3.scaleLinear([low, Math.max(reach, low + reach)], []).nice().domain()[1];
  const fine = 10 ** Math.floor(Math.log10((high - low) / 50));
  const notch = step ?? (whole || (max === undefined && first && Number.isInteger(first)) ? Math.max(1, fine) : fine);
  return { min: min ?? notch * Math.floor(low / notch), max: high, step: notch };
}

/**
 * @param {Nodes} row
 * @param {Param} param
 * @param {(value: Value) => void} set
 * @param {(reason: string) => void} refuse
 */
function addControl(row, param, set, refuse) {
  const { value, choices } = param;

  if (choices) {
    const list = row.append('select').on('change', () => set(choices[list.property('selectedIndex')]));
    list.selectAll('option').data(choices).join('option').attr('value', String).text(String);
  } else if (typeof value === 'boolean') {
    const box = row.append('input').attr('type', 'checkbox').on('change', () => set(box.property('checked')));
  } else if (typeof value === 'number') {
    const slider = row.append('input').attr('type', 'range'), box = row.append('input').attr('type', 'number');
    Object.entries(sliderRange(param)).forEach(([name, limit]) => slider.attr(name, limit));
    box.attr('min', param.min ?? null).attr('max', param.max ?? null).attr('step', param.whole ? 1 : 'any').attr('required', '');
    slider.on('input', () => {
      box.property('value', slider.property('value'));
      set(slider.property('valueAsNumber'));
    });
    box.on('input', () => box.classed('typing', true)).on('change blur', () => {
      if (!box.classed('typing')) return;
      box.classed('typing', false);
      if (!box.node()?.checkValidity()) refuse(box.property('validationMessage'));
      else {
        slider.property('value', box.property('value'));
        set(box.property('valueAsNumber'));
      }
    });
  } else {
    row.append('output').attr('title', 'Set it on the command line, or give it choices in the script');
  }
}

/**
 * @param {Nodes} row
 * @param {Value} value
 */
function showValue(row, value) {
  row.selectAll('input, select, output').nodes().forEach((node) => {
    const control = /** @type {HTMLInputElement} */ (node);
    if (control.type === 'checkbox') control.checked = Boolean(value);
    else if (!control.matches('.typing')) control.value = String(value);
  });
}

/**
 * @param {Nodes} sidebar
 * @param {Send} send
 * @param {(refusal: string) => void} complain
 * @returns {Update}
 */
function settings(sidebar, send, complain) {
  const box = sidebar.append('section').attr('aria-label', 'Params');
  const head = box.append('div').attr('class', 'row');
  const label = head.append('label');
  const compare = label.append('input').attr('type', 'checkbox').attr('name', 'compare')
    .on('change', () => send({ action: 'compare', value: compare.property('checked') }));
  let count = 1;

  label.append('span').text(' Two side by side');
  button(head, 'Reset', () => d3.range(count).forEach((side) => send({ action: 'reset', side })));
  const none = box.append('p').attr('class', 'note').text('Each param("name", default) of the script gets a control here.');

  return ({ sides }, current, lesson) => {
    const params = [...new Map(sides.flatMap((side) => side.params).map((param) => [param.name, param])).values()];
    const groups = box.selectAll('fieldset').data(params, ({ name }) => name).join((enter) => {
      const made = enter.append('fieldset');
      made.append('legend');
      made.append('p').attr('class', 'note');
      return made;
    });

    count = sides.length;
    none.property('hidden', params.length > 0);
    if (current) compare.property('checked', count > 1);
    groups.select('legend').text(({ name }) => controlName(name, lesson));
    groups.attr('title', ({ help }) => (lesson ? help ?? null : null)).select('p').text(({ help }) => (lesson ? '' : help ?? ''));
    // A control lasts as long as its options do, so that a drag is never cut short.
    groups.selectAll('.control')
      .data(({ name }) => sides.flatMap(({ params: own }, side) => own.filter((each) => each.name === name).map((param) => ({ param, side }))),
        ({ param, side }) => JSON.stringify([side, { ...param, value: typeof param.value }]))
      .join('div').attr('class', 'row control')
      .each(({ param, side }, i, nodes) => {
        const row = d3.select(nodes[i]), made = row.select('b').empty(), { name } = param;
        const { values } = sides[side];
        if (made) {
          row.append('b');
          addControl(row, param, (value) => send({ action: 'set', side, name, value }), (reason) => {
            showValue(row, row.property('inUse'));
            complain(`${row.select('input').attr('aria-label')} stays at ${row.property('inUse')}. ${reason}`);
          });
        }
        row.select('b').text(count > 1 ? SIDE_NAMES[side] : '');
        row.selectAll('input, select').attr('aria-label', `${controlName(name, lesson)}${count > 1 ? ` ${SIDE_NAMES[side]}` : ''}`);
        row.property('inUse', Object.hasOwn(values, name) ? values[name] : param.value);
        if (made || current) showValue(row, row.property('inUse'));
      });
  };
}
