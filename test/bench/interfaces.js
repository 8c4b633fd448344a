// Times the command line and the console's pages, with small and large directories of made-up names.
// Usage: npm run bench:interfaces -- MANIFEST [ENTRIES...]      It needs bash, and chromium on the PATH.
import { execFile, execSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { URL } from 'node:url';
import { promisify } from 'node:util';
import { chromium } from 'playwright-core';
import { shippedPath } from '../../dist/shipped.js';
import { readManifest } from '../../dist/tuning/manifest.js';
import { SIP, time, token, url, withServer } from './harness.js';
import { staffList } from './staff-list.js';

const EVAL_CLIPS = 100;
const STEP_LIMIT_MS = 120_000;

const [manifest, ...sizes] = process.argv.slice(2);
if (!manifest) {
  console.error('Usage: npm run bench:interfaces -- MANIFEST [ENTRIES...]');
  process.exit(1);
}

const folder = mkdtempSync(join(tmpdir(), 'putthrough-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));
const write = (name, content) => (writeFileSync(join(folder, name), content), join(folder, name));

const allClips = await readManifest(manifest, new Set());
const clips = Array.from({ length: EVAL_CLIPS }, (_, at) => allClips[Math.floor((at * allClips.length) / EVAL_CLIPS)]);
const clipList = write('clips.tsv', ['path\texpected', ...clips.map(({ path }) => `${path}\t`)].join('\n'));

async function timeCommand(what, args, settings = {}) {
  const variables = Object.entries(settings).map(([name, value]) => [`PUTTHROUGH_${name}`, value]);
  const env = { ...process.env, ...Object.fromEntries(variables), LC_ALL: 'C', TIMEFORMAT: '%R %U %S' };
  const command = ['-c', 'time "$@" >/dev/null', 'bash', process.execPath, shippedPath('bin/putthrough.js'), ...args];
  const { stderr } = await promisify(execFile)('bash', command, { env });
  const [wallSeconds, userSeconds, systemSeconds] = stderr.trim().split(/\s/).slice(-3).map(Number);
  console.log(`${what}: ${wallSeconds.toFixed(2)} s, with ${(userSeconds + systemSeconds).toFixed(2)} s of CPU`);
}

async function timePages(file) {
  const browser = await chromium.launch({ executablePath: execSync('command -v chromium').toString().trim() });
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(STEP_LIMIT_MS);
    const shows = (text) => page.getByText(text).first().waitFor();
    const visit = (path) => page.goto(`${url}/#${path}`);
    const step = (what, act, text) => time(what, 1, () => act().then(() => shows(text)));
    await step('Load the console', () => page.goto(url), 'Stay signed in');
    await page.getByLabel('Token').fill(token);
    await step('Sign in, to Try it', () => page.keyboard.press('Enter'), 'of your own');
    await step('Calls', () => visit('/calls'), 'Put through to');
    await step('Review', () => visit('/review'), /Nothing to review|Who was meant/);
    await step('Overview', () => visit('/overview'), 'Mean reply time');
    await step('Directory', () => visit('/directory'), '1–50 of');
    await step('Search it', () => page.getByLabel('Search').fill('Margaret Sullivan'), 'Margaret Sullivan');
    await step('Open an entry', () => page.getByText('Margaret Sullivan').first().click(), 'Can callers reach');
    await step('Check it', () => page.getByRole('button', { name: 'Check' }).click(), 'recent call');
    await step('Health', () => visit('/directory/health'), '1–50 of');
    await step('Its next page', () => page.getByRole('button', { name: 'Next' }).click(), '51–');
    await visit('/directory/import');
    await step('Preview an import', () => page.locator('[type=file]').setInputFiles(file), 'Nothing has changed yet');
  } finally {
    await browser.close();
  }
}

for (const size of sizes.length > 0 ? sizes.map(Number) : [240, 20_000]) {
  console.log(`\n${size} entries`);
  const file = write(`${size}.csv`, staffList(size));
  const data = { DATA_DIR: join(folder, `data-${size}`) };
  await timeCommand('recognize, one clip', ['recognize', '--directory', file, clips[0].path]);
  await timeCommand(`eval, ${EVAL_CLIPS} clips`, ['eval', clipList, '--directory', file]);
  await timeCommand('import --dry-run', ['import', file, '--dry-run'], data);
  await timeCommand('import', ['import', file], data);
  await timeCommand('import, unchanged', ['import', file], data);
  await withServer({ SEED_FILE: file }, async () => {
    const server = { HTTP_PORT: new URL(url).port, SIP_PORT: SIP.port, ADMIN_TOKEN: token };
    await timeCommand('call', ['call', '--say', 'can I talk to Margaret Sullivan', 'yes'], server);
    await timePages(file);
  });
}
