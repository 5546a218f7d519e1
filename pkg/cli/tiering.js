// Node waits at exit for the optimizing compiler, which takes longer than a small file does.
// So the command has it start later. This must run before the engine is loaded.
import { setFlagsFromString } from 'node:v8';

setFlagsFromString('--wasm-tiering-budget=50000000');
