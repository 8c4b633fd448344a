// On Linux x64, onnxruntime-node's postinstall script downloads CUDA libraries from outside the npm registry, unless
// files of their names exist. putthrough never loads them. npm runs this, as preinstall, before any postinstall.
import { appendFileSync, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const FOLDER = 'onnxruntime-node/bin/napi-v6/linux/x64';
const LIBRARIES = ['cuda', 'shared', 'tensorrt'].map((name) => `libonnxruntime_providers_${name}.so`);

const searched = createRequire(import.meta.url).resolve.paths('onnxruntime-node');
const folder = searched.map((modules) => join(modules, FOLDER)).find(existsSync);
// A checkout may not have its dependencies yet. There the lock file keeps the script from running.
if (folder) for (const library of LIBRARIES) appendFileSync(join(folder, library), '');
