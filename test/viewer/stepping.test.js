// The live page while a handover is under way, and while its script and its server change.
'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { folder } = require('./browser.js');
const { inView, liveTest, openLive, places, startServer } = require('./serve.js');

/** @typedef {import('playwright-core').Page} Page */

/**
 * Presses Next event, and waits for the picture of that time.
 * @param {Page} page
 * @param {number} t_ms
 */
async function stepTo(page, t_ms) {
  await page.getByRole('button', { name: 'Next event' }).click();
  await page.locator('.command', { hasText: `duration_s=${t_ms / 1000} ` }).first().waitFor();
}

/**
 * @param {Page} page
 * @param {number} t_s
 */
async function seek(page, t_s) {
  await page.getByRole('slider', { name: 'Time', exact: true }).fill(String(t_s));
  await page.locator('.command', { hasText: `duration_s=${t_s} ` }).first().waitFor();
}

/** @param {Page} page */
const chart = (page) => page.locator('[data-leads=figure] svg');

// The times are those that the lessons work out.
liveTest('steps name every event of an instant, with the chart in view and at rest', ['lessons/anatomy'], async (page) => {
  const before = await places(page);
  await seek(page, 4);
  await stepTo(page, 4120);
  assert.equal(await page.getByRole('status').first().textContent(), 'UE 1: Time-to-trigger expires; Measurement report; Decision');
  for (const t_ms of [4140, 4160, 4170]) {
    await stepTo(page, t_ms);
    assert.match(await chart(page).getAttribute('aria-label') ?? '', /: under way$/);
    await inView(page, '[data-leads=figure] svg');
    assert.deepEqual(await places(page), before);
  }
  await page.getByLabel('Figure on top').selectOption('Signal');
  await chart(page).getByText('Handover under way').waitFor();
  assert.equal(await page.getByText('Unsuccessful').count(), 0);
});

for (const kind of ['conditional', 'ltm']) {
  liveTest(`a candidate is shown while it is prepared and held: ${kind}`, ['lessons/kinds', `kind=${kind}`], async (page) => {
    await page.getByLabel('Figure on top').selectOption('Messages');
    await seek(page, 1.5);
    await stepTo(page, 1670);
    assert.match(await chart(page).getAttribute('aria-label') ?? '', /Avenue to Side street: under way$/);
    await seek(page, 2.25);
    assert.match(await chart(page).getAttribute('aria-label') ?? '', /Avenue to Side street: prepared$/);
    assert.match(await chart(page).textContent() ?? '', /Measurement report.*Handover request.*Handover command.*Time-to-trigger starts/);
    await seek(page, 3);
    await page.getByRole('cell', { name: 'success' }).waitFor();
    assert.equal(await page.getByRole('cell', { name: /prepared|under way/ }).count(), 0);
  });
}

liveTest('side by side, both figures of a lesson are in view with their controls', ['lessons/kinds'], async (page) => {
  await page.getByRole('checkbox', { name: 'Two side by side' }).check();
  await page.getByRole('combobox', { name: 'Procedure B' }).selectOption('daps');
  await page.getByRole('heading', { name: 'B: Procedure = daps' }).waitFor();
  for (const part of ['.control', '.readings dd', '[data-leads=figure] svg']) await inView(page, part);
});

/**
 * A script in which the UE hands over that many times.
 * @param {string} name
 * @param {number} handovers
 */
function writeScript(name, handovers) {
  fs.writeFileSync(path.join(folder, `${name}_count.lua`), `return ${handovers}`);
  fs.writeFileSync(path.join(folder, `${name}.lua`), `
    local more = param("more", 0, { min = 0, max = 5, whole = true })
    local cells = { cell {}, cell { x_m = 200 } }
    local u = ue { cell = cells[1], mobility = mobility.linear { x_m = 100 } }
    for i = 1, include("${name}_count.lua") + more do at(i / 2, function() u:handover(cells[i % 2 + 1]) end) end
    simulation { duration_s = 5, policy = "none" }`);
}

/**
 * Waits until the sides show those counts of handovers.
 * @param {Page} page
 * @param {number[]} counts
 */
async function showsHandovers(page, ...counts) {
  for (const [side, count] of counts.entries()) await page.locator('.numbers').nth(side).locator('dd').first().getByText(String(count), { exact: true }).waitFor();
}

writeScript('edited', 1);
liveTest('after an edit, both sides run the new files', ['edited.lua'], async (page) => {
  await showsHandovers(page, 1);
  writeScript('edited', 2);
  await page.getByRole('checkbox', { name: 'Two side by side' }).check();
  await showsHandovers(page, 2, 2);
  writeScript('edited', 3);
  await page.getByRole('slider', { name: 'more A' }).fill('1');
  await showsHandovers(page, 4, 3);
});

writeScript('steady', 0);
liveTest('the page stays where the reader scrolled it, as figures come and go', ['steady.lua'], async (page) => {
  await inView(page, '[data-leads] :is(dd, svg)');
  const before = await places(page), last = page.locator('.panel:not(:empty)').nth(4);
  await page.getByRole('slider', { name: 'more' }).fill('1');
  await showsHandovers(page, 1);
  assert.deepEqual(await places(page), before);

  await last.evaluate((panel) => window.scrollBy(0, panel.getBoundingClientRect().top + 5));
  const top = (await last.boundingBox())?.y ?? NaN;
  await page.getByRole('slider', { name: 'more' }).fill('5');
  await showsHandovers(page, 5);
  assert.ok(Math.abs(((await last.boundingBox())?.y ?? NaN) - top) <= 1);
});

liveTest('a box goes back to the value in use', ['steady.lua', 'more=2'], async (page) => {
  const box = page.getByRole('spinbutton', { name: 'more' });
  for (const typed of ['9', '1.5', '']) {
    await box.fill(typed);
    await box.press('Enter');
    assert.equal(await box.inputValue(), '2');
    assert.match(await page.getByRole('alert').textContent() ?? '', /^more stays at 2\. \S/);
  }
});

test('a restart of the server is told, and its settings can be restored', async () => {
  const { page, faults, address, stop, close } = await openLive('steady.lua');
  const box = page.getByRole('spinbutton', { name: 'more' });
  await box.fill('3');
  await box.press('Enter');
  await showsHandovers(page, 3);
  await stop();

  const again = await startServer('steady.lua', '--port', new URL(address).port);
  try {
    await page.getByRole('alert').getByText('without these settings: more = 3').waitFor();
    await showsHandovers(page, 0);
    assert.equal(await box.inputValue(), '0'); // though it still has the focus
    await page.getByRole('button', { name: 'Restore them' }).click();
    await showsHandovers(page, 3);
    assert.equal(await box.inputValue(), '3');
  } finally {
    faults.splice(0, Infinity, ...faults.filter((fault) => !/Failed to load resource/.test(fault)));
    await close().finally(again.stop);
  }
});
