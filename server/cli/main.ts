import { readFileSync } from 'node:fs';
import { Command, Option } from 'commander';
import { InputError } from '../errors.js';
import { shippedPath } from '../shipped.js';
import type { CallOptions } from './commands/call.js';
import type { DoctorOptions } from './commands/doctor.js';
import type { EvalOptions } from './commands/eval.js';
import type { ImportCommandOptions } from './commands/import.js';
import type { Role } from './commands/serve.js';
import type { TrainOptions } from './commands/train.js';
import type { RecognizerOptions } from './file-recognizer.js';
import { MODEL_FLAGS, RECOGNIZER_FLAGS, withSettingFlags } from './setting-flags.js';

const { version } = JSON.parse(readFileSync(shippedPath('package.json'), 'utf8')) as { version: string };

// Each command is imported only when it runs: the gateway has no use for the dictionary or the model.
const program = new Command('putthrough')
  .description('A telephone auto-attendant that puts callers through by name.')
  .version(version);

withSettingFlags(program.command('serve'), {
  ...RECOGNIZER_FLAGS,
  PROMPT_DIR: 'a folder with prompts.csv and its recordings',
})
  .description('answer calls, and serve the API')
  .addOption(new Option('--role <role>', 'run only this half').choices(['gateway', 'attendant']))
  .action(async ({ role }: { role?: Role }) => (await import('./commands/serve.js')).serve(role));

program
  .command('call')
  .description('make a test call over SIP to the running server')
  .argument('[wav...]', 'what the caller says, one file a turn')
  .option('--say <text...>', 'the same in a synthetic voice, after any files')
  .option('--to <number>', 'the number to dial, which picks the line', 'attendant')
  .action(async (files: string[], options: CallOptions) => (await import('./commands/call.js')).call(files, options));

program
  .command('ready')
  .description('exit with 0 if the running server can take calls, and otherwise say why not')
  .action(async () => (await import('./commands/ready.js')).ready());

program
  .command('doctor')
  .description('check the ports, model, database, registration and a test transfer, and say how to fix what fails')
  .option('--ring <extension>', 'also ring this real phone through the phone system, and hang up when it is answered')
  .action(async (options: DoctorOptions) => (await import('./commands/doctor.js')).doctor(options));

program
  .command('import')
  .description('load a staff list into the directory, whether or not the server is running')
  .argument('<file>', 'CSV, TSV, xlsx, vCard or JSON')
  .option('--dry-run', 'show what would change, and change nothing')
  .option('--json', 'print the whole report as JSON')
  .option('--merge', 'keep the entries that the file lacks')
  .option('--confirm-removal', 'go ahead even if more than a fifth of the directory is removed')
  .option('--source <name>', 'which list this is; it removes only entries of the same list (default: "file")')
  .option('--encoding <name>', 'such as windows-1252, if it is not detected rightly')
  .option('--sheet <name>', 'the sheet of a workbook')
  .option('--mapping <name>', 'a mapping that was saved over the API')
  .option('--column <column=heading>', 'say which heading holds what; may be repeated', (pair, pairs?: string[]) => [
    ...(pairs ?? []),
    pair,
  ])
  .action(async (file: string, options: ImportCommandOptions) =>
    (await import('./commands/import.js')).importDirectory(file, options),
  );

program
  .command('undo-import')
  .description('put back what an import changed')
  .argument('<id>', 'as the import printed it')
  .option('--keep-later-changes', 'leave the entries that have changed since')
  .action(async (id: string, options: { keepLaterChanges?: boolean }) =>
    (await import('./commands/import.js')).undo(id, options),
  );

program
  .command('fetch-voice')
  .description('download a natural Piper voice from Hugging Face into the data folder')
  .argument('[name]', 'an English voice of rhasspy/piper-voices', 'en_US-ljspeech-medium')
  .action(async (name: string) => (await import('./commands/fetch-voice.js')).fetchNamedVoice(name));

program
  .command('backup')
  .description('copy the database to a new file, whether or not the server is running')
  .argument('<file>')
  .action(async (file: string) => (await import('./commands/backup.js')).makeBackup(file));

program
  .command('restore')
  .description('put a backup into a data folder that has no database, or into an empty PostgreSQL database')
  .argument('<file>')
  .action(async (file: string) => (await import('./commands/backup.js')).restoreBackup(file));

const recognizerCommand = (name: string) =>
  withSettingFlags(program.command(name), RECOGNIZER_FLAGS)
    .requiredOption('--directory <file>', 'a CSV file with the columns id, name and extension')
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
  .option('--unlisted <file>', 'a directory that lacks the names, to try each of them against as well')
  .option('--plots <folder>', 'write det.svg and calibration.svg there')
  .action(async (manifest: string, options: EvalOptions) =>
    (await import('./commands/eval.js')).evaluateManifest(manifest, options),
  );

const training = program.command('train').description('train from labelled recordings');
const trainingCommand = (name: string) =>
  withSettingFlags(training.command(name), MODEL_FLAGS).requiredOption('--out <folder>', 'a new folder for the result');
const fillerCommand = (kind: 'fillers' | 'garbage', gaussianCounts: string[], usual: string) =>
  trainingCommand(kind)
    .argument('<manifest>', 'a TSV file with the columns path and text')
    .option('--directory <file>', 'lets the manifest give an expected id in place of a text')
    .addOption(new Option('--gaussians <count>', 'in each state').choices(gaussianCounts).default(usual))
    .action(async (manifest: string, options: TrainOptions) =>
      (await import('./commands/train.js')).train(kind, manifest, options),
    );

fillerCommand('fillers', ['1', '3', '5', '7'], '5').description('train monophones for the filler search');
fillerCommand('garbage', ['1', '3', '5', '7', '12', '24'], '24').description('train the garbage model');

trainingCommand('adapt')
  .description('adapt the model to recorded names, and keep it if it does better on speakers held out')
  .argument('<manifest>', 'a TSV file with the columns path, expected and speaker')
  .requiredOption('--directory <file>', 'the entries that the manifest expects')
  .action(async (manifest: string, options: TrainOptions) =>
    (await import('./commands/train.js')).adapt(manifest, options),
  );

training
  .command('confidence')
  .description("print the weights that make the neural model's confidence a probability")
  .argument('<manifest>', 'a TSV file with the columns path and text, which is the name in the recording')
  .action(async (manifest: string) => (await import('./commands/calibrate.js')).calibrate(manifest));

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof InputError ? error.message : error);
  process.exit(1);
}
