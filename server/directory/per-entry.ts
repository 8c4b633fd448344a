export { perEntry } from './names.js';
