import { InputError } from '../../errors.js';
import { explainProblem } from '../readiness.js';
import { readSettings } from '../settings.js';

export async function ready(): Promise<void> {
  const problem = await explainProblem(readSettings());
  if (problem) throw new InputError(problem);
  console.log('Ready');
}
