export { spelledBy } from './keypad-spelling.js';
