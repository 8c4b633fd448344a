// The first `npx putthrough` in a checkout links it into npx's cache, and npm then runs `prepare` again. A second build
// would keep the user waiting, and replace the files of a server that is running.
import { existsSync } from 'node:fs';

process.exitCode = process.env.npm_command === 'exec' && existsSync('dist/console') ? 0 : 1;
