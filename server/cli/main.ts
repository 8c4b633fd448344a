import { Command, Option } from 'commander';
import { InputError } from '../errors.js';
import { MODELS, SEARCHES } from '../recognizer/settings.js';
import type { CallOptions } from './commands/call.js';
import type { Role } from './commands/serve.js';
import type { RecognizerOptions } from './file-recognizer.js';

// Each command is imported only when it runs: the gateway has no use for the dictionary or the model.
const program = new Command('putthrough').description('A telephone auto-attendant that puts callers through by name.');

program
  .command('serve')
  .description('answer calls, and serve the API')
  .addOption(new Option('--role <role>', 'run only this half').choices(['gateway', 'attendant']))
  .action(async ({ role }: { role?: Role }) => (await import('./commands/serve.js')).serve(role));

program
  .command('call')
  .description('make a test call over SIP to the running server')
  .argument('[wav...]', 'what the caller says, one file a turn')
  .option('--say <text...>', 'the same in a synthetic voice, after any files')
  .action(async (files: string[], options: CallOptions) => (await import('./commands/call.js')).call(files, options));

program
  .command('ready')
  .description('exit with 0 if the running server can take calls, and otherwise say why not')
  .action(async () => (await import('./commands/ready.js')).ready());

const recognizerCommand = (name: string) =>
  program
    .command(name)
    .requiredOption('--directory <file>', 'a CSV file with the columns id, name and extension')
    .addOption(new Option('--model <model>', 'the acoustic model').choices(MODELS))
    .addOption(new Option('--search <search>', 'the network that answers').choices(SEARCHES))
    .option('--json', 'print JSON');

recognizerCommand('recognize')
  .description('find the name in each recording')
  .argument('<wav...>')
  .action(async (files: string[], options: RecognizerOptions) =>
    (await import('./commands/recognize.js')).recognize(files, options),
  );

recognizerCommand('eval')
  .description('score the recognizer on labelled recordings')
  .argument('<manifest>', 'a TSV file with the columns path and expected')
  .action(async (manifest: string, options: RecognizerOptions) =>
    (await import('./commands/eval.js')).evaluateManifest(manifest, options),
  );

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof InputError ? error.message : error);
  process.exit(1);
}
