import { testGuardsOn } from './webgl.js';

testGuardsOn('swiftshader');
