// Starts a `hosim serve` of its own, on a free port of loopback, and opens its page.
'use strict';

const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { test } = require('node:test');
const { folder, open } = require('./browser.js');

/** @param {string[]} words */
async function startServer(...words) {
  const server = spawn('hosim', ['serve', ...words], { cwd: folder, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit');
  const kill = () => server.kill();
  process.on('exit', kill);

  const [line] = await Promise.race([once(server.stdout, 'data'), ended]);
  return { address: /http:\S+/.exec(String(line))?.[0] ?? '', async stop() {
    server.kill('SIGINT');
    await ended;
    process.off('exit', kill);
  } };
}

/** @param {string[]} words */
async function openLive(...words) {
  const { address, stop } = await startServer(...words);
  const { page, faults, close } = await open(address, { width: 1280, height: 800 });
  await page.waitForSelector('main .numbers');
  return { page, faults, address, stop, close: () => close().finally(stop) };
}

/**
 * A test with a live page, which is closed whatever happens.
 * @param {string} name
 * @param {string[]} words
 * @param {(page: import('playwright-core').Page) => Promise<void>} work
 */
function liveTest(name, words, work) {
  test(name, async () => {
    const { page, close } = await openLive(...words);
    await work(page).finally(close);
  });
}

/**
 * Asserts that there are such elements, and that nothing hides a corner of any.
 * @param {import('playwright-core').Page} page
 * @param {string} selector
 */
async function inView(page, selector) {
  const seen = await page.evaluate((wanted) => [...document.querySelectorAll(wanted)].map((node) => {
    const { left, top, right, bottom } = node.getBoundingClientRect();
    return [[left + 3, top + 3], [right - 3, bottom - 3]].every(([x, y]) => node.contains(document.elementFromPoint(x, y)));
  }), selector);
  assert.ok(seen.length && seen.every(Boolean), `${selector} is not all in view`);
}

/** Where the controls and the leading panels are. @param {import('playwright-core').Page} page */
const places = (page) => page.locator('.keys, .control, [data-leads]').evaluateAll((nodes) => nodes.map((node) => {
  const { x, y, width, height } = node.getBoundingClientRect();
  return [x, y, width, height].join();
}));

module.exports = { inView, liveTest, openLive, places, startServer };
