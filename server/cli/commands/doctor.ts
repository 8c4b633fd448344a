import { InputError, messageOf } from '../../errors.js';
import { EXTENSION } from '../../extension.js';
import { checkDatabase, checkModel, checkPorts, checkServer } from '../doctor/machine-checks.js';
import { checkPhoneSystem, checkRinging, checkTestTransfer } from '../doctor/sip-checks.js';
import { listenerOf, peersOf, phoneSystemOf } from '../phone-system-settings.js';
import { isRunning } from '../readiness.js';
import { attendantUrl, readSettings } from '../settings.js';

const TITLE_WIDTH = 15;

export interface DoctorOptions {
  ring?: string;
}

/** Each check says what it found, or throws with what is wrong and how to mend it. */
export async function doctor({ ring }: DoctorOptions): Promise<void> {
  if (ring !== undefined && !EXTENSION.test(ring)) throw new InputError('--ring takes an extension such as 100');
  const settings = readSettings();
  const phoneSystem = phoneSystemOf(settings);
  const listener = listenerOf(settings, phoneSystem);
  peersOf(settings);
  const site = { settings, phoneSystem, listener, isRunning: await isRunning(attendantUrl(settings)) };

  const print = (mark: string, title: string, text: string) => {
    console.log(`${mark.padEnd(6)}${title.padEnd(TITLE_WIDTH)}${text}`);
  };
  const run = async (title: string, check: Promise<string>) => {
    try {
      print('ok', title, await check);
      return true;
    } catch (error) {
      print('FAIL', title, messageOf(error));
      process.exitCode = 1;
      return false;
    }
  };
  await run('Ports', checkPorts(site));
  await run('Model', checkModel(site));
  await run('Database', checkDatabase(site));
  if (settings.PBX) await run('Phone system', checkPhoneSystem(site));
  else print('-', 'Phone system', 'PUTTHROUGH_PBX is not set, so transfers go to whoever sent the call');
  if (await run('Server', checkServer(site))) await run('Test transfer', checkTestTransfer(site));
  else print('-', 'Test transfer', 'It needs a server that is ready');
  if (ring) await run('Real phone', checkRinging(site, ring));
  else print('-', 'Real phone', 'None was rung. To try one through the phone system, add --ring <extension>');
}
