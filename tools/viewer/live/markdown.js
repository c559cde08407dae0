// As much Markdown as the lessons use. It all goes in as text, and a link shows only its words.

/**
 * @typedef {object} Block
 * @property {'h1' | 'h2' | 'p' | 'ul' | 'ol' | 'table' | 'fence' | 'comment'} type
 * @property {string} text
 * @property {string} [language] Of a fence.
 */

/** @type {[Block['type'], RegExp][]} */
const BLOCK_STARTS = [['h1', /^# /], ['h2', /^##+ /], ['ul', /^- /], ['ol', /^1\. /], ['table', /^\|/], ['comment', /^<!--/], ['p', /^/]];

/**
 * @param {string} markdown
 * @returns {Block[]}
 */
function markdownBlocks(markdown) {
  const blocks = markdown.replace(/^\uFEFF|\r/g, '').matchAll(/^```(\w*)\n([^]*?)^```|^#+ .*|^.*\S.*(?:\n(?!```|#+ ).*\S.*)*/gm);
  return [...blocks].map(([text, language, code]) => (code === undefined
    ? { type: BLOCK_STARTS.find(([, start]) => start.test(text))?.[0] ?? 'p', text: text.replace(/^#+ /, '') }
    : { type: 'fence', text: code.trimEnd(), language }));
}

/** The cells of a table, with its heading first. @param {Block} table */
const tableCells = ({ text }) => text.split('\n').filter((_, i) => i !== 1).map((line) => line.split('|').slice(1, -1).map((cell) => cell.trim()));

/**
 * @param {Nodes} parent
 * @param {string} text
 */
function addPhrase(parent, text) {
  text.replace(/\[([^\]]*)\]\([^)]*\)/g, '$1').split(/(`[^`]+`|\*\*[^*]+\*\*|\*[^*\s][^*]*\*)/).forEach((part, i) => {
    const mark = i % 2 ? /^(`|\*+)/.exec(part)?.[0] ?? '' : '';
    parent.append({ '`': 'code', '*': 'em', '**': 'strong' }[mark] ?? 'span').text(part.slice(mark.length, part.length - mark.length));
  });
}

/**
 * @param {Nodes} parent
 * @param {string[][]} cells
 */
function addTable(parent, cells) {
  const table = parent.append('div').attr('class', 'wide').append('table');
  cells.forEach((line, i) => {
    const row = table.append('tr');
    for (const cell of line) addPhrase(row.append(i ? 'td' : 'th'), cell);
  });
}

/**
 * @param {Nodes} parent
 * @param {Block} block
 */
function addBlock(parent, block) {
  const { type, text } = block;
  if (type === 'table') addTable(parent, tableCells(block));
  else if (type === 'fence') parent.append('pre').text(text);
  else if (type === 'ul' || type === 'ol') {
    const list = parent.append(type);
    for (const item of text.split(/^(?:-|\d+\.) /m).slice(1)) addPhrase(list.append('li'), item);
  } else if (type !== 'comment') addPhrase(parent.append(type), text);
}
