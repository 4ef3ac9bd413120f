import { rehearse } from './rehearsal/rehearse.js';
import { stages } from './rehearsal/stages.js';

const names = process.argv.slice(3);
const chosen = stages.filter(
  ({ name }) => names.length === 0 || names.some((n) => name.startsWith(n)),
);
await rehearse(chosen, console.log);
