import type { Listener } from '../../gateway/sip/embedded/transport.js';
import type { PhoneSystem } from '../../gateway/sip/phone-system.js';
import type { Settings } from '../settings.js';

/** The installation that is being checked. */
export interface Site {
  settings: Settings;
  phoneSystem: PhoneSystem;
  listener: Listener;
  /** Whether an attendant answers. It and its gateway then hold their ports. */
  isRunning: boolean;
}
