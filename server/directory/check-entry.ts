export { checkEntry, tidy } from './entry.js';
