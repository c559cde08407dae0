// The page of `hosim serve`, which comes without data and asks for each state of the player.
// tools/viewer/server/server.h has the requests.

/**
 * @typedef {number | string | boolean} Value
 * @typedef {{name: string, value: Value, min?: number, max?: number, step?: number,
 *   whole: boolean, choices?: Value[], help?: string}} Param
 * @typedef {object} Side
 * @property {Param[]} params As the script last read them.
 * @property {Record<string, Value>} values As the page has set them.
 * @property {?string} error
 * @property {?{command: string, t_s: number, kept_from_s: number, params: Param[]}} shown
 * @property {Data} [data] Left out if the page has it already.
 * @typedef {{version: number, scenario: string, playing: boolean, busy: boolean, speed: number,
 *   t_s: number, end_s: number, events: ?{kind: string, ue: number, detail: ?string, side: number}[],
 *   opened_s: number, lesson: ?string, sides: Side[]}} Player
 * @typedef {{action: string, side?: number, name?: string, ue?: number, value?: Value}} Order
 * @typedef {(order: Order) => void} Send
 * @typedef {(player: Player, current: boolean, lesson?: Lesson) => void} Update Brings a part of the sidebar up to
 *   date. `current` is false while the state is behind the reader's own moves.
 */

const SIDE_NAMES = ['A', 'B'];
const PATIENCE_MS = 150, HORIZON_S = 60;

/** @param {number} ms */
const delay = (ms) => new Promise((resolve) => { setTimeout(resolve, ms); });

/**
 * Sends orders one at a time. A move drops the run before it, so the next waits a moment for the
 * picture, or a drag would show none; and of a control's moves meanwhile only the last is sent.
 * @param {(refusal: string) => void} complain
 */
function orderQueue(complain) {
  /** @type {Order[]} */
  let waiting = [];
  let sending = false, awaited = 0, settled = 0, wake = () => {};

  /** @param {Order} order */
  async function post(order) {
    awaited = Infinity;
    const answer = await fetch('/control', { method: 'POST', body: JSON.stringify(order) });
    const text = await answer.text();
    awaited = answer.ok ? Number(text) : 0;
    complain(answer.ok ? '' : text);
    if (settled < awaited && ['set', 'seek'].includes(order.action)) {
      await Promise.race([new Promise((resolve) => { wake = () => resolve(null); }), delay(PATIENCE_MS)]);
    }
  }

  return {
    /** @param {Order} order */
    async send(order) {
      const { action, side, name } = order;
      waiting = waiting.filter((old) => action === 'step' || old.action !== action || old.side !== side || old.name !== name);
      waiting.push(order);
      if (sending) return;
      sending = true;
      for (let next; (next = waiting.shift());) await post(next).catch(() => { [waiting, awaited] = [[], 0]; });
      sending = false;
    },
    /** Notes a state, and says whether it has all that the reader asked for. @param {Player} player */
    hear({ version, busy }) {
      if (!busy) settled = version;
      if (settled >= awaited) wake();
      return !waiting.length && version >= awaited;
    },
    forget() { awaited = settled = 0; },
  };
}

/**
 * Names a side by the params in which it differs from the other.
 * @param {Side[]} sides
 * @param {number} index
 * @param {Lesson} [lesson]
 */
function sideLabel(sides, index, lesson) {
  const [own, other] = [index, 1 - index].map((i) => sides[i].shown?.params ?? []);
  const differences = own.filter(({ name, value }) => other.find((each) => each.name === name)?.value !== value);
  return `${SIDE_NAMES[index]}: ${differences.map(({ name, value }) => `${controlName(name, lesson)} = ${value}`).join(', ') || 'the same setting'}`;
}

/**
 * Says that a new server answers, and offers the settings that the old one had.
 * @param {Nodes} notice
 * @param {Player} old
 * @param {Player} player
 * @param {Send} send
 * @param {Lesson} [lesson]
 */
function tellOfRestart(notice, old, player, send, lesson) {
  const two = old.sides.length > 1;
  const moves = old.sides.flatMap(({ values }, side) => Object.entries(values).map(([name, value]) => ({ action: 'set', side, name, value })));
  const lost = [...(two ? ['two side by side'] : []),
    ...moves.map(({ side, name, value }) => `${two ? `${SIDE_NAMES[side]}: ` : ''}${controlName(name, lesson)} = ${value}`)];

  notice.text(`hosim serve was started again${lost.length ? `, without these settings: ${lost.join(', ')}` : ''}. `);
  if (lost.length && old.scenario === player.scenario) {
    button(notice, 'Restore them', () => {
      notice.text('');
      [{ action: 'compare', value: two }, ...moves].forEach(send);
    });
  }
  button(notice, 'Close', () => notice.text(''));
}

async function goLive() {
  const root = /** @type {HTMLElement} */ (document.querySelector('main'));
  const aside = d3.select('body').classed('live', true).insert('aside', 'main').attr('aria-label', 'Controls');
  const article = aside.append('article'), sidebar = aside.append('div').attr('class', 'sidebar');
  const title = sidebar.append('h2'), paint = painter(root);
  const complain = (/** @type {string} */ refusal) => { alerts.select('.refusal').text(refusal); }, orders = orderQueue(complain);
  const parts = [clockControls(sidebar, orders.send), settings(sidebar, orders.send, complain)], leads = sidebar.append('section');
  parts.push(commands(sidebar));
  const alerts = d3.select('body').insert('div', 'main').attr('class', 'alerts').attr('role', 'alert');
  /** @type {(Data | undefined)[]} */
  let pictures = [];
  /** @type {Lesson | undefined} */
  let lesson;
  /** @type {?string | undefined} */
  let markdown;
  let drawn_s = 0, lead = '';

  alerts.selectAll('p').data(['lost', 'restarted', 'refusal', 'error', 'error']).join('p').attr('class', String);

  /** @param {?string} text */
  function takeLesson(text) {
    markdown = text;
    lesson = text ? readLesson(text) : undefined;
    d3.select('body').classed('lesson', Boolean(lesson));
    article.text('');
    if (lesson) writeLesson(article, lesson);
    lead = VIEWS.find(({ name }) => name && name === lesson?.opening.figure)?.name ?? 'Signal';
    leadMenu(leads, lead, (name) => {
      lead = name;
      window.scrollTo(0, 0);
      if (SHOWN.has(root)) paint(SHOWN.get(root)?.sides ?? [], {}, lead);
    });
  }

  /** @param {Player} player */
  function draw(player) {
    const { sides } = player, event = player.events?.[0], current = orders.hear(player), two = sides.length > 1;
    const fresh = sides.some((side) => side.data) || sides.length < pictures.length;

    if (player.lesson !== markdown) takeLesson(player.lesson);
    document.title = `${lesson?.title ?? player.scenario} · hosim`;
    title.text(player.scenario).property('hidden', Boolean(lesson));
    parts.forEach((update) => update(player, current, lesson));
    alerts.selectAll('.error').nodes().forEach((node, i) => {
      const text = sides[i]?.error ? `${two ? `${SIDE_NAMES[i]}: ` : ''}${sides[i].error}` : '';
      if (d3.select(node).text() !== text) d3.select(node).text(text); // or it is read out again
    });
    pictures = sides.map((side, i) => side.data ?? pictures[i]);

    const horizon_ms = 1000 * Math.min(player.end_s, HORIZON_S);
    const ready = pictures.flatMap((data, i) => (data ? [{ ...data, horizon_ms, label: two ? sideLabel(sides, i, lesson) : undefined }] : []));
    // What the reader chose gives way to the clock as that moves.
    const t_ms = 1000 * (sides[0].shown?.t_s ?? 0), moved = fresh && player.t_s !== drawn_s && player.t_s < player.end_s;
    if (fresh && ready.length) {
      const change = event?.ue ? { ue: event.ue, t_ms } : moved ? { t_ms: undefined } : {};
      paint(ready, { ...(SHOWN.has(root) ? {} : lesson?.opening), ...change }, lead);
      drawn_s = player.t_s;
    }
    root.setAttribute('aria-busy', String(player.busy && !player.playing));
  }

  // A picture of a large run has the detail of only some UEs and times, so ask for those chosen.
  function follow() {
    const { selection: { ue, t_ms = 1000 * drawn_s } = {}, sides = [] } = SHOWN.get(root) ?? {};
    if (ue && sides.some((data) => data.sets.samples.thinned && !inDetail({ data }, { ue, t_ms }))) {
      orders.send({ action: 'focus', ue, value: Math.max(0, Math.floor(t_ms / 1000) - 10) });
    }
  }
  for (const type of ['click', 'keydown', 'change']) root.addEventListener(type, follow);

  /** @type {Player | undefined} */
  let last;
  for (let seen = 0; ;) {
    /** @type {?Player} */
    const player = await fetch(`/state?seen=${seen}`).then((answer) => answer.json()).catch(() => null);
    alerts.select('.lost').text(player ? '' : 'hosim serve does not answer. This is the last picture.');
    if (player && last && player.opened_s !== last.opened_s) {
      tellOfRestart(alerts.select('.restarted'), last, player, orders.send, lesson);
      orders.forget();
      [last, seen, pictures] = [undefined, 0, []]; // its versions count afresh
      continue;
    }
    last = player ?? last;
    seen = player?.version ?? 0;
    // Drawing replaces the figures, which would spoil a click or close a menu.
    while (root.matches(':active, :has(:is(select:open))')) await delay(50);
    if (player) draw(player);
    else {
      orders.forget();
      if (last) parts[1](last, true, lesson); // a move that nobody heard is taken back
      await delay(500);
    }
  }
}

document.addEventListener('DOMContentLoaded', () => {
  if (d3.select('#data').text() === 'null') goLive();
});
