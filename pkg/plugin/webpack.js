import { plugin } from './index.js';

export default plugin.webpack;
