import { testGuardsOn } from './wgsl.js';

testGuardsOn('lavapipe', ['float', 'half']);
