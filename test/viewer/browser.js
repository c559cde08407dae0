// What the browser tests share: one browser, a scratch folder, and hosim and SQLite to ask.
'use strict';

const assert = require('node:assert/strict');
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const playwright = require('playwright-core');

const SOURCE = path.join(__dirname, '../..');
const PATIENCE_MS = 180000;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hosim-viewer-'));
process.on('exit', () => fs.rmSync(folder, { recursive: true }));

/** @type {Promise<import('playwright-core').Browser> | undefined} */
let browser;
/** Tabs that are done with a file. A new one costs more than most tests. */
const spareTabs = /** @type {import('playwright-core').Page[]} */ ([]);

/**
 * Runs a program in the scratch folder, and gives its output.
 * @param {string} program
 * @param {string[]} words
 */
const run = (program, ...words) => execFileSync(program, words, { cwd: folder, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 26 });

/** @param {string[]} words */
const hosim = (...words) => run('hosim', ...words);

/**
 * Rows from the sqlite3 program, which shares no code with the page.
 * @param {string} trace
 * @param {string} query
 * @returns {Record<string, any>[]}
 */
const sql = (trace, query) => JSON.parse(run('sqlite3', '-json', trace, `\n${query}`) || '[]');

/** Debian's Firefox is not Playwright's own build, so it is driven through WebDriver BiDi. */
function launch() {
  const { chromium, _bidiFirefox: firefox } = /** @type {typeof playwright & { _bidiFirefox: typeof playwright.firefox }} */ (playwright);

  if (process.env.ENGINE === 'firefox') {
    return firefox.launch({ timeout: PATIENCE_MS, executablePath: run('which', 'firefox-esr').trim() });
  }
  return chromium.launch({ timeout: PATIENCE_MS, executablePath: process.env.CHROMIUM ?? run('which', 'chromium').trim() });
}

/**
 * Opens a URL, or a file of the scratch folder. `close` fails if the page logged an error or asked
 * for anything from another origin.
 * @param {string} address
 */
async function open(address, viewport = { width: 1366, height: 768 }) {
  browser ??= launch();
  const url = address.startsWith('http:') ? new URL(address) : pathToFileURL(path.resolve(folder, address));
  const isFile = url.protocol === 'file:';
  const page = (isFile && spareTabs.pop()) || await (await browser).newPage();
  const faults = /** @type {string[]} */ ([]);

  await page.setViewportSize(viewport);
  page.setDefaultTimeout(PATIENCE_MS);
  page.on('pageerror', (error) => faults.push(error.stack || error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => {
    const own = isFile ? request.url() === url.href : request.url().startsWith(`${url.origin}/`);
    if (!own && !/^(data|blob):/.test(request.url())) faults.push(`asked for ${request.url()}`);
  });
  await page.goto(url.href);
  return { page, faults, async close() {
    for (const event of ['pageerror', 'console', 'request']) page.removeAllListeners(event);
    if (isFile) spareTabs.push(page);
    else await page.close();
    assert.deepEqual(faults, []);
  } };
}

/**
 * Presses a button that saves a file, and gives the file. BiDi reports no downloads, so it is read from the link.
 * @param {import('playwright-core').Locator} button
 */
async function saved(button) {
  const base64 = await button.evaluate((node) => new Promise((resolve) => {
    const { createObjectURL } = URL, { click } = HTMLAnchorElement.prototype, files = new Map();
    URL.createObjectURL = (file) => {
      const address = createObjectURL(file);
      files.set(address, file);
      return address;
    };
    HTMLAnchorElement.prototype.click = function () {
      const reader = new FileReader();
      [URL.createObjectURL, HTMLAnchorElement.prototype.click] = [createObjectURL, click];
      reader.onload = () => resolve(this.download && String(reader.result).split(',')[1]);
      reader.readAsDataURL(files.get(this.href));
    };
    node.dispatchEvent(new MouseEvent('click', { bubbles: true }));
  }));
  return Buffer.from(base64, 'base64');
}

const quit = async () => (await browser)?.close();

module.exports = { SOURCE, folder, hosim, sql, open, saved, quit };
