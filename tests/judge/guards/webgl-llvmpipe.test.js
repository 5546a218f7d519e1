import { testUnderMediumpOn } from './webgl.js';

testUnderMediumpOn('llvmpipe');
