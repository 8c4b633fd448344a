import { evaluate } from '../../tuning/evaluate.js';
import { readManifest } from '../../tuning/manifest.js';
import { openFileRecognizer, type RecognizerOptions } from '../file-recognizer.js';

export async function evaluateManifest(manifest: string, options: RecognizerOptions): Promise<void> {
  const { entries, recognize } = await openFileRecognizer(options);
  const evaluation = await evaluate(await readManifest(manifest, new Set(entries.map(({ id }) => id))), recognize);
  if (options.json) {
    console.log(JSON.stringify(evaluation));
    return;
  }
  const { sets, audioSeconds, cpuMsPerAudioSecond } = evaluation;
  printTable([
    [
      'condition',
      'set',
      'clips',
      'errors',
      'error rate',
      'transfer',
      'confirm',
      'clarify',
      'reject',
      'wrong transfers',
    ],
    ...sets.map(({ condition, set, clips, errors, decisions, wrongTransfers }) =>
      [
        condition,
        set,
        clips,
        errors,
        `${((100 * errors) / clips).toFixed(1)}%`,
        ...Object.values(decisions),
        wrongTransfers,
      ].map(String),
    ),
  ]);
  const unlisted = sets.reduce((count, score) => count + score.unlisted, 0);
  if (unlisted > 0)
    console.log(`\n${unlisted} clips expect an id that is not in the directory, and so are right only if rejected.`);
  console.log(`\n${cpuMsPerAudioSecond.toFixed(1)} ms of CPU for each of ${audioSeconds.toFixed(0)} seconds of audio`);
}

function printTable(rows: string[][]): void {
  const widthOf = (column: number) => Math.max(...rows.map((row) => row[column]!.length));
  for (const row of rows) {
    console.log(
      row
        .map((cell, column) => (column < 2 ? cell.padEnd(widthOf(column)) : cell.padStart(widthOf(column))))
        .join('  '),
    );
  }
}
