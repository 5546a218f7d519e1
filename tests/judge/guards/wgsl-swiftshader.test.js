import { testGuardsOn } from './wgsl.js';

testGuardsOn('swiftshader', ['float']);
