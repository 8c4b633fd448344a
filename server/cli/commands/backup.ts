import { backUp, restore } from '../../store/backup.js';
import { describeLocation } from '../../store/location.js';
import { databaseLocation, prepareDataFolder } from '../data-folder.js';
import { readSettings } from '../settings.js';

export async function makeBackup(file: string): Promise<void> {
  await backUp(databaseLocation(readSettings()), file);
  console.log(`Backed up to ${file}`);
}

export async function restoreBackup(file: string): Promise<void> {
  const settings = readSettings();
  await prepareDataFolder(settings);
  await restore(file, databaseLocation(settings), settings.DATA_DIR);
  console.log(`Restored to ${describeLocation(databaseLocation(settings))}`);
}
