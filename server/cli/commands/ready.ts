import { InputError } from '../../errors.js';
import { findProblem } from '../readiness.js';
import { attendantUrl, readSettings } from '../settings.js';

export async function ready(): Promise<void> {
  const problem = await findProblem(attendantUrl(readSettings()));
  if (problem) throw new InputError(problem);
  console.log('Ready');
}
