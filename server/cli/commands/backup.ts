import { backUp, restore } from '../../store/backup.js';
import { databasePath, prepareDataFolder } from '../data-folder.js';
import { readSettings } from '../settings.js';

export async function makeBackup(file: string): Promise<void> {
  await backUp(databasePath(readSettings()), file);
  console.log(`Backed up to ${file}`);
}

export async function restoreBackup(file: string): Promise<void> {
  const settings = readSettings();
  await prepareDataFolder(settings);
  await restore(file, databasePath(settings));
  console.log(`Restored to ${databasePath(settings)}`);
}
