// The live page's clock, and the buttons that play and step it.

const SPEEDS = [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 1000];

const MOST_NAMED_UES = 50;

/** All that happens at the instant that a step has reached. @param {Player} player */
function eventsInWords({ events, sides }) {
  const bySide = [...events ?? []].sort((a, b) => a.side - b.side);
  const groups = [...groupsOf(bySide, ({ side, ue }) => `${sides.length > 1 ? `${SIDE_NAMES[side]}, ` : ''}UE ${ue}`)];
  const named = groups.slice(0, MOST_NAMED_UES).map(([who, own]) => `${who}: ${own.map((event) => stepOf(event)[0]).join('; ')}`);
  return groups.length > named.length ? [...named, `And ${groups.length - named.length} more UEs`] : named;
}

/**
 * @param {Nodes} sidebar
 * @param {Send} send
 * @returns {Update}
 */
function clockControls(sidebar, send) {
  const box = sidebar.append('section').attr('aria-label', 'Clock');
  const keys = box.append('div').attr('class', 'row keys');
  let playing = false, slow = 0;

  const play = button(keys, 'Play', () => send({ action: playing ? 'pause' : 'play' })).attr('class', 'first');
  const shortcuts = new Map([
    ['p', play],
    ['n', button(keys, 'Next event', () => send({ action: 'step' }))],
    ['r', button(keys, 'Restart', () => send({ action: 'seek', value: 0 }))],
  ]);
  shortcuts.forEach((each, key) => each.attr('aria-keyshortcuts', key).attr('title', `Key: ${key.toUpperCase()}`));
  document.addEventListener('keydown', ({ key, target, ctrlKey, metaKey, altKey }) => {
    const typing = /** @type {Element} */ (target).matches('select, [type=number]');
    if (!(typing || ctrlKey || metaKey || altKey)) shortcuts.get(key.toLowerCase())?.dispatch('click');
  });

  const time = box.append('input').attr('type', 'range').attr('aria-label', 'Time').attr('step', 'any');
  time.on('input', () => send({ action: 'seek', value: Math.ceil(1000 * time.property('valueAsNumber')) / 1000 }));

  const row = box.append('div').attr('class', 'row');
  const clock = row.append('span').attr('class', 'clock');
  menu(row, 'Speed', SPEEDS.map((speed) => [speed, `${speed}×`]), 1, (value) => send({ action: 'speed', value }));
  const status = box.append('p').attr('class', 'note status').attr('role', 'status');

  return (player, current) => {
    const { t_s, end_s, sides } = player;
    const kept_s = Math.max(...sides.map(({ shown }) => shown?.kept_from_s ?? 0));

    playing = player.playing;
    play.text(playing ? 'Pause' : 'Play');
    clock.text(`${t_s.toFixed(3)} of ${number(end_s, 3)} s`);
    time.attr('max', end_s).attr('aria-valuetext', `${t_s} s`);
    if (current) {
      time.property('value', t_s);
      row.select('select').property('selectedIndex', SPEEDS.indexOf(player.speed));
    }
    status.text([
      ...eventsInWords(player),
      kept_s && `Detail before ${Math.ceil(kept_s)} s was dropped`,
    ].filter(Boolean).join('. '));
    clearTimeout(slow);
    if (player.busy && !playing) slow = window.setTimeout(() => status.text('Running…'), 400);
  };
}
