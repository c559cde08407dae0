// The signal view's other curves, against the link budgets of the lessons that use them.
'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { SOURCE, hosim, open } = require('./browser.js');
const { read, marksOf } = require('./figures.js');

/**
 * @param {string} lesson
 * @param {string} curves
 * @param {string[]} settings
 */
async function signalOf(lesson, curves, ...settings) {
  const name = [lesson, ...settings].join('-').replaceAll('=', '-');
  hosim('run', `${SOURCE}/scenarios/lessons/${lesson}.lua`, ...settings, '--trace', 'full', '-o', `${name}.db`);
  hosim('report', `${name}.db`, '-o', `${name}.html`);
  const { page, close } = await open(`${name}.html`);
  await page.getByLabel('Curves').selectOption(curves);
  const { figures } = await read(page);
  await close();
  return figures.find(({ title }) => title.startsWith('Signal'));
}

test('both directions are drawn at the SINR of their link budgets', async () => {
  const figure = await signalOf('uplink', 'Downlink and uplink SINR');
  const loss_db = 40 + 35 * Math.log10(500), noise_dbm = -174 + 10 * Math.log10(180000);
  const budgets = { sinr_db: 46 - 10 * Math.log10(50) - loss_db - noise_dbm - 9, uplink_sinr_db: 23 - loss_db - noise_dbm - 5 };
  for (const [column, db] of Object.entries(budgets)) {
    const points = marksOf(figure, column).flatMap((mark) => mark.points);
    assert.ok(points.length > 10 && points.every(([, drawn]) => Math.abs(drawn - db) < 0.1), column);
  }
});

test('the levels before the filter follow a fade at once, and show cells that no handover joined', async () => {
  const figure = await signalOf('blockage', 'Levels before the filter', 'remedy=ltm');
  const points = marksOf(figure, 'serving').flatMap((mark) => mark.points);
  const at = (/** @type {number} */ s) => points.find(([t_s]) => Math.abs(t_s - s) < 0.005)?.[1] ?? NaN;
  // A measurement is a mean over the 20 ms before it.
  const faded_ms = (at(2) - at(3.2)) / 50 * 600;
  assert.ok(faded_ms >= 180 && faded_ms <= 200, String(faded_ms));
  assert.ok(Math.abs(at(2) - at(5) - 10) < 0.2);

  for (const remedy of ['beams', 'anchor']) {
    const { keys = [] } = await signalOf('blockage', 'Levels before the filter', `remedy=${remedy}`) ?? {};
    assert.ok(keys.includes('Near') && keys.includes('Far'), remedy);
  }
});
