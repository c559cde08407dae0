// The time from a slider's move until the browser has painted the picture for it, in each lesson.
// It prints tab-separated rows under a header.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { SOURCE, quit } = require('../../test/viewer/browser.js');
const { openLive } = require('../../test/viewer/serve.js');

const LESSONS = path.join(SOURCE, 'scenarios/lessons');
const MOVES = 10;

/**
 * Runs in the page. A task queued from an animation frame runs once that frame is painted.
 * @param {HTMLInputElement} slider
 * @param {number} notches
 * @returns {Promise<number>}
 */
const timeMove = (slider, notches) => new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  }).observe(/** @type {Element} */ (document.querySelector('main')), { childList: true, subtree: true });
  slider.stepUp(notches);
  slider.dispatchEvent(new Event('input'));
});

/** The median and the worst. @param {import('playwright-core').Page} page */
async function timeMoves(page) {
  const times = [];
  for (let i = 0; i < MOVES; i++) {
    await page.waitForTimeout(500);
    times.push(await page.locator('.control [type=range]').first().evaluate(timeMove, i % 2 ? -1 : 1));
  }
  times.sort((a, b) => a - b);
  return [times[MOVES / 2], times[MOVES - 1]].map((ms) => ms.toFixed(0));
}

async function main() {
  console.log(['Lesson', 'Median (ms)', 'Worst (ms)', 'Side by side: median (ms)', 'Side by side: worst (ms)'].join('\t'));
  for (const name of fs.readdirSync(LESSONS).filter((file) => file.endsWith('.lua'))) {
    const { page, close } = await openLive(path.join(LESSONS, name));
    const single = await timeMoves(page);
    await page.getByRole('checkbox', { name: 'Two side by side' }).check();
    await page.getByRole('heading', { name: /^B: / }).waitFor();
    console.log([path.basename(name, '.lua'), ...single, ...await timeMoves(page)].join('\t'));
    await close();
  }
  await quit();
}

main();
