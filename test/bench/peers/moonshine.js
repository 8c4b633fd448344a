// Moonshine tiny writes down what was said, and the name nearest to any part of that is taken.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { matchTranscripts } from './fuzzy-match.js';
import { CACHE, drive, run, scratch } from './python.js';

/** Its makers ship the 8-bit weights in their package for browsers. */
const PACKAGE = { name: '@moonshine-ai/moonshine-js', version: '0.1.29', folder: 'package/dist/model/tiny/quantized' };

function installModel() {
  const { name, version, folder } = PACKAGE;
  if (!existsSync(join(CACHE, folder))) {
    mkdirSync(CACHE, { recursive: true });
    run('npm', ['pack', '--silent', `${name}@${version}`], scratch);
    run('tar', ['xzf', join(scratch, `moonshine-ai-moonshine-js-${version}.tgz`), folder], CACHE);
  }
  return join(CACHE, folder);
}

export function withMoonshine(entries, audio) {
  return matchTranscripts(entries, drive('drive_moonshine.py', audio, { model: installModel() }));
}
