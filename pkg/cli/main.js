#!/usr/bin/env node
// The lowerkit command: picks a subcommand and turns its failure into an exit code.
import './tiering.js';
import { checkCommand } from './check.js';
import { lowerCommand } from './lower.js';
import { optCommand } from './opt.js';
import { reportFailure } from './report.js';
import { rulesCommand } from './rules.js';
import { verifyCommand } from './verify.js';

const args = process.argv.slice(2);
try {
  if (args[0] === 'opt') await optCommand(args.slice(1));
  else if (args[0] === 'rules') await rulesCommand(args.slice(1));
  else if (args[0] === 'check') await checkCommand(args.slice(1));
  else if (args[0] === 'verify') await verifyCommand(args.slice(1));
  else await lowerCommand(args);
} catch (error) {
  reportFailure(error);
}
