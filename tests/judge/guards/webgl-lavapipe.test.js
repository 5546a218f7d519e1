import { testGuardsOn } from './webgl.js';

testGuardsOn('lavapipe');
