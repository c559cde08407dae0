// A lesson's text beside its controls, and its numbers over the figures. Both come from the page
// of the manual that lies beside the script: see "A lesson" in doc/viewer.md.

/**
 * @typedef {object} Lesson
 * @property {string} title
 * @property {[string, Block[]][]} sections Each heading, with what is under it.
 * @property {Map<string, string>} controls The words for each param.
 * @property {Row} opening The selection that the page starts with; `figure` names the leading view.
 */

const OPEN_SECTIONS = ['Question', 'On the page'];

/** @param {string} column */
function columnInWords(column) {
  const [, name, unit] = /^(.*)_([a-z]+)$/.exec(column) ?? [];
  return Object.hasOwn(UNITS, unit) ? `${inWords(name)} (${UNITS[unit]})` : inWords(column);
}

/**
 * @param {string} markdown
 * @returns {Lesson}
 */
function readLesson(markdown) {
  /** @type {Lesson} */
  const lesson = { title: '', sections: [['Background', []]], controls: new Map(), opening: {} };
  for (const block of markdownBlocks(markdown)) {
    const { type, text, language } = block;
    if (type === 'h1') lesson.title = text;
    else if (type === 'h2') lesson.sections.push([text, []]);
    else if (type === 'comment') for (const [, key, value] of text.matchAll(/(\w+)="([^"]*)"/g)) lesson.opening[key] = Number(value) || value;
    else if (type === 'table' && tableCells(block)[0][0] === 'Control') {
      for (const [words, param = ''] of tableCells(block).slice(1)) lesson.controls.set(param.replaceAll('`', ''), words);
    } else if (language !== 'sh') lesson.sections.at(-1)?.[1].push(block);
  }
  return lesson;
}

/**
 * What a block's commands print, as a table in the page's words.
 * @param {Block} block
 * @param {Lesson} lesson
 */
function printedCells({ text }, { controls }) {
  const [columns = [], ...lines] = text.split('\n').filter((line) => !line.startsWith('$')).map((line) => line.trim().split(/ {2,}/));
  const setting = (/** @type {string} */ cell) => cell.split(' ').map((each) => each.split('='));
  const cells = (/** @type {string[]} */ line) => line.flatMap((cell, i) => (columns[i] === 'overrides' ? setting(cell).map((pair) => pair[1]) : cell));
  return [
    columns.flatMap((name, i) => (name === 'overrides' ? setting(lines[0]?.[i] ?? '').map(([param]) => controls.get(param) ?? param) : columnInWords(name))),
    ...lines.map((line) => cells(line).map((cell = '') => (cell === '-' ? '–' : inWords(cell)))),
  ];
}

/**
 * @param {Nodes} article
 * @param {Lesson} lesson
 */
function writeLesson(article, lesson) {
  article.append('h1').text(lesson.title);
  for (const [heading, blocks] of lesson.sections.filter(([, under]) => under.length)) {
    const section = article.append('details').property('open', OPEN_SECTIONS.includes(heading));
    section.append('summary').text(heading);
    for (const block of blocks) {
      if (block.language === 'console') addTable(section, printedCells(block, lesson));
      else addBlock(section, block);
    }
  }
}

view({ kind: 'run', order: 1, span: 6, draw({ node, data: { readings, label } }) {
  if (!readings) return;
  const spell = (/** @type {Value} */ value) => (typeof value === 'string' ? inWords(value) : number(/** @type {?number} */ (value), 3));
  const columns = Object.keys(readings[0] ?? {}).filter((name) => name !== 'overrides');
  const box = node.append('div').attr('class', 'readings');
  if (label) box.append('h2').text(label);
  if (!readings.length) box.append('p').attr('class', 'note').text('There is nothing to read yet.');
  headline(box, columns.map((name) => [columnInWords(name), readings.map((row) => spell(row[name])).join('; ')]));
} });
