export { buildGraphs as default } from '../graphs.js';
